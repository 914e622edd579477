/*! \internal \file
 * \brief Splits a text file into lines of words, and words into numbers.
 */
#ifndef MDPRIM_PROGRAMS_EWALD_LINE_READER_H
#define MDPRIM_PROGRAMS_EWALD_LINE_READER_H

#include <algorithm>
#include <cstdint>
#include <deque>
#include <streambuf>
#include <string>
#include <string_view>
#include <vector>

#include "programs/ewald/box.h"
#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{

//! Words end at a `#`, which starts a comment. Lines end in LF, CRLF or CR.
class LineReader
{
public:
    //! Beyond this a coordinate has lost its digits, and a product may overflow a float.
    static constexpr double c_maxMagnitude = 1e9;
    static constexpr std::size_t c_maxLineLength = 1 << 20;

    //! The limit on the text is the first of these, and the second for each atom.
    static constexpr std::int64_t c_baseBytes = 100'000'000;
    static constexpr std::int64_t c_bytesPerAtom = 4'000;

    //! \p name stands for \p input in messages.
    LineReader(std::streambuf& input, std::string name) : input_(input), name_(std::move(name)) {}

    //! Raises the limit on the text to what \p atoms may need.
    void expectAtoms(std::int64_t atoms) { maxBytes_ = c_baseBytes + atoms * c_bytesPerAtom; }

    //! Moves to the next line. Returns false, with no words, at the end.
    bool nextLine();
    //! Moves to the next line that has words. Returns false, with no words, at the end.
    bool next();
    //! Counts the lines with words after this one, up to \p most or to one that is all names.
    std::int64_t countRowsAhead(std::int64_t most);

    std::int64_t lineNumber() const { return line_.number; }
    const std::string& text() const { return line_.text; }
    const std::vector<std::string_view>& words() const { return words_; }
    //! Returns the words from \p first on, in lower case, with one space between them.
    std::string phrase(std::size_t first = 0) const;
    //! Returns what follows `#`.
    std::string_view comment() const { return comment_; }

    //! Returns whether every word starts with a letter, as at a section's name and at the end.
    bool isAllNames() const;
    bool isNumber(std::size_t word) const;

    //! Returns a word as a number, or refuses it as a bad \p what.
    double real(std::size_t word, const char* what) const;
    std::int64_t integer(std::size_t word, const char* what) const;
    //! Returns three words, from \p word on.
    Vector vector(std::size_t word, const char* what) const;

    //! Throws an InputError that names the file and \p line.
    template<typename... Parts>
    [[noreturn]] void refuseAt(std::int64_t line, const Parts&... parts) const
    {
        ewald::refuse(name_, ", line ", line, ": ", parts...);
    }
    template<typename... Parts>
    [[noreturn]] void refuse(const Parts&... parts) const
    {
        refuseAt(std::max<std::int64_t>(lineNumber(), 1), parts...);
    }

private:
    struct Line
    {
        std::int64_t number = 0;
        std::string text;
    };

    bool readLine();

    std::streambuf& input_;
    std::string name_;
    std::int64_t linesRead_ = 0, bytesRead_ = 0, maxBytes_ = c_baseBytes;
    Line line_;
    std::deque<Line> ahead_; //!< Read, and still to be visited.
    std::vector<std::string_view> words_;
    std::string_view comment_;
};

//! Returns the runs of letters, digits and underscores in \p text, in lower case, and each `=` or
//! `:`.
std::vector<std::string> tokensOf(std::string_view text);

//! Returns whether \p word is among the space-separated \p choices.
bool isOneOf(std::string_view word, std::string_view choices);

//! Returns the start of \p text in quotes, with bytes that a terminal would hide or obey escaped.
std::string shown(std::string_view text);

} // namespace gmx::prim::ewald

#endif
