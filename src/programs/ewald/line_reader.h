/*! \internal \file
 * \brief Splits a text file into lines of words, and words into numbers.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_LINE_READER_H
#define MDPRIM_PROGRAMS_EWALD_LINE_READER_H

#include <algorithm>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{

//! Skips blank lines and `#` comments. Lines end in LF, CRLF or CR.
class LineReader
{
public:
    //! Beyond this a coordinate has lost its digits, and a product may overflow a float.
    static constexpr double c_maxMagnitude = 1e9;
    static constexpr std::size_t c_maxLineLength = 1 << 20;

    //! \p name stands for \p input in messages.
    LineReader(std::istream& input, std::string name) : input_(input), name_(std::move(name)) {}

    //! Moves to the next line that has words. Returns false, with no words, at the end.
    bool next();

    std::int64_t lineNumber() const { return lineNumber_; }
    const std::vector<std::string_view>& words() const { return words_; }
    //! Returns the words from \p first on, in lower case, with one space between them.
    std::string phrase(std::size_t first = 0) const;
    //! Returns what follows `#`.
    std::string_view comment() const { return comment_; }

    //! Returns a word as a number, or refuses it as a bad \p what.
    double real(std::size_t word, const char* what) const;
    std::int64_t integer(std::size_t word, const char* what) const;

    //! Throws an InputError that names the file and \p line.
    template<typename... Parts>
    [[noreturn]] void refuseAt(std::int64_t line, const Parts&... parts) const
    {
        ewald::refuse(name_, ", line ", line, ": ", parts...);
    }
    template<typename... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const
    {
        refuseAt(std::max<std::int64_t>(lineNumber_, 1), parts...);
    }

private:
    bool readLine();

    std::istream& input_;
    std::string name_;
    std::int64_t lineNumber_ = 0;
    std::string line_;
    std::vector<std::string_view> words_;
    std::string_view comment_;
};

//! Returns the start of \p text in quotes, with bytes that a terminal would hide or obey escaped.
std::string shown(std::string_view text);

} // namespace gmx::prim::ewald

#endif
