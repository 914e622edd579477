#include "programs/ewald/input_file.h"

#include <cerrno>
#include <cstring>

#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{

InputFile::InputFile(const std::string& path) : buffer_(1 << 16), file_(gzopen(path.c_str(), "rb"))
{
    if (file_ == nullptr)
    {
        refuse("cannot read ", path, ": ", std::strerror(errno));
    }
}

InputFile::int_type InputFile::underflow()
{
    const int count = gzread(file_, buffer_.data(), static_cast<unsigned>(buffer_.size()));
    // A file that was cut short shows only here, not in the count.
    int status = Z_OK;
    const char* pathAndCause = gzerror(file_, &status);
    if (status != Z_OK)
    {
        refuse("cannot read ", pathAndCause);
    }
    setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
    return count > 0 ? traits_type::to_int_type(buffer_[0]) : traits_type::eof();
}

} // namespace gmx::prim::ewald
