#include "programs/ewald/line_reader.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

namespace gmx::prim::ewald
{
namespace
{

template<typename Number>
bool parse(std::string_view word, Number& value)
{
    if (word.size() > 1 && word[0] == '+' && word[1] != '-')
    {
        word.remove_prefix(1);
    }
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    return error == std::errc() && end == word.data() + word.size();
}

} // namespace

bool LineReader::readLine()
{
    constexpr int c_end = std::char_traits<char>::eof();
    std::streambuf& bytes = *input_.rdbuf();
    line_.clear();
    if (bytes.sgetc() == c_end)
    {
        return false;
    }
    ++lineNumber_;
    int byte = bytes.sbumpc();
    for (; byte != c_end && byte != '\n' && byte != '\r'; byte = bytes.sbumpc())
    {
        if (byte == 0)
        {
            refuse("a zero byte; save the file as plain text, not as UTF-16 or compressed");
        }
        if (line_.size() == c_maxLineLength)
        {
            refuse("the line is longer than the limit of ", c_maxLineLength, " characters");
        }
        line_.push_back(static_cast<char>(byte));
    }
    if (byte == '\r' && bytes.sgetc() == '\n')
    {
        bytes.sbumpc();
    }
    if (lineNumber_ == 1 && line_.rfind("\xEF\xBB\xBF", 0) == 0) // A byte-order mark.
    {
        line_.erase(0, 3);
    }
    return true;
}

bool LineReader::next()
{
    const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; };
    words_.clear();
    while (words_.empty() && readLine())
    {
        const std::string_view line = line_;
        const std::size_t length = std::min(line.find('#'), line.size());
        comment_ = line.substr(std::min(length + 1, line.size()));
        for (std::size_t start = 0, end = 0; start < length; start = ++end)
        {
            while (end < length && !isBlank(line[end]))
            {
                ++end;
            }
            if (end > start)
            {
                words_.push_back(line.substr(start, end - start));
            }
        }
    }
    return !words_.empty();
}

std::string LineReader::phrase(std::size_t first) const
{
    std::string text;
    for (std::size_t i = first; i < words_.size(); ++i)
    {
        text.append(i > first ? " " : "").append(words_[i]);
    }
    std::transform(text.begin(), text.end(), text.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    return text;
}

double LineReader::real(std::size_t word, const char* what) const
{
    double value = 0;
    if (!parse(words_.at(word), value) || std::isnan(value))
    {
        refuse("expected a number for ", what, ", found ", shown(words_[word]));
    }
    if (std::abs(value) > c_maxMagnitude)
    {
        refuse(what, " is ", value, ", past the limit of ", c_maxMagnitude);
    }
    return value;
}

std::int64_t LineReader::integer(std::size_t word, const char* what) const
{
    std::int64_t value = 0;
    if (!parse(words_.at(word), value))
    {
        refuse("expected a whole number below 2^63 for ", what, ", found ", shown(words_[word]));
    }
    return value;
}

std::string shown(std::string_view text)
{
    constexpr std::size_t c_maxShown = 60;
    constexpr std::string_view c_digits = "0123456789ABCDEF";
    std::string result = "'";
    for (const unsigned char c : text.substr(0, c_maxShown))
    {
        result += std::isprint(c) != 0
                          ? std::string(1, c)
                          : std::string{ '\\', 'x', c_digits[c / 16], c_digits[c % 16] };
    }
    return result + (text.size() > c_maxShown ? "...'" : "'");
}

} // namespace gmx::prim::ewald
