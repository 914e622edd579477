/*! \internal \file
 * \brief Gives the bytes of a plain or a gzipped file.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_INPUT_FILE_H
#define MDPRIM_PROGRAMS_EWALD_INPUT_FILE_H

#include <streambuf>
#include <string>
#include <vector>

#include <zlib.h>

namespace gmx::prim::ewald
{

//! Opening and reading throw an InputError with the cause.
class InputFile : public std::streambuf
{
public:
    explicit InputFile(const std::string& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile() override { gzclose(file_); }

protected:
    int_type underflow() override;

private:
    std::vector<char> buffer_;
    gzFile file_;
};

} // namespace gmx::prim::ewald

#endif
