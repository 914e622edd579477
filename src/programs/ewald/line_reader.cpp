#include "programs/ewald/line_reader.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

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
    if (!ahead_.empty())
    {
        line_ = std::move(ahead_.front());
        ahead_.pop_front();
        return true;
    }
    constexpr int c_end = std::char_traits<char>::eof();
    std::string& text = line_.text;
    text.clear();
    if (input_.sgetc() == c_end)
    {
        return false;
    }
    line_.number = ++linesRead_;
    int byte = input_.sbumpc();
    for (; byte != c_end && byte != '\n' && byte != '\r'; byte = input_.sbumpc())
    {
        if (byte == 0)
        {
            refuse("a zero byte; save the file as plain or gzipped text, not as UTF-16 or in "
                   "another compression");
        }
        if (text.size() == c_maxLineLength)
        {
            refuse("the line is longer than the limit of ", c_maxLineLength, " characters");
        }
        text.push_back(static_cast<char>(byte));
    }
    if (byte == '\r' && input_.sgetc() == '\n')
    {
        input_.sbumpc();
    }
    bytesRead_ += static_cast<std::int64_t>(text.size()) + 1;
    if (bytesRead_ > maxBytes_)
    {
        refuse("the text is longer than the limit of ", c_baseBytes, " bytes and ", c_bytesPerAtom,
               " more for each atom");
    }
    if (linesRead_ == 1 && text.rfind("\xEF\xBB\xBF", 0) == 0) // A byte-order mark.
    {
        text.erase(0, 3);
    }
    // Text from a web page has no-break spaces.
    for (std::size_t at = 0; (at = text.find("\xC2\xA0", at)) != std::string::npos;)
    {
        text.replace(at, 2, "  ");
    }
    return true;
}

bool LineReader::nextLine()
{
    const auto isBlank = [](char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; };
    const bool found = readLine();
    const std::string_view line = line_.text;
    const std::size_t length = std::min(line.find('#'), line.size());
    comment_ = line.substr(std::min(length + 1, line.size()));
    words_.clear();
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
    return found;
}

bool LineReader::next()
{
    while (nextLine() && words_.empty())
    {
    }
    return !words_.empty();
}

std::int64_t LineReader::countRowsAhead(std::int64_t most)
{
    std::vector<Line> seen = { line_ };
    std::int64_t rows = 0;
    for (; rows < most && next(); ++rows)
    {
        seen.push_back(line_);
        if (isAllNames())
        {
            break;
        }
    }
    ahead_.insert(ahead_.begin(), std::move_iterator(seen.begin()), std::move_iterator(seen.end()));
    nextLine();
    return rows;
}

bool LineReader::isAllNames() const
{
    return std::all_of(words_.begin(), words_.end(), [](std::string_view word)
                       { return std::isalpha(static_cast<unsigned char>(word[0])) != 0; });
}

bool LineReader::isNumber(std::size_t word) const
{
    double value = 0;
    return parse(words_.at(word), value);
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

Vector LineReader::vector(std::size_t word, const char* what) const
{
    return { real(word, what), real(word + 1, what), real(word + 2, what) };
}

std::vector<std::string> tokensOf(std::string_view text)
{
    std::vector<std::string> tokens;
    bool isInWord = false;
    for (const unsigned char c : text)
    {
        const bool wasInWord = std::exchange(isInWord, std::isalnum(c) != 0 || c == '_');
        if (isInWord && wasInWord)
        {
            tokens.back() += static_cast<char>(std::tolower(c));
        }
        else if (isInWord || c == '=' || c == ':')
        {
            tokens.emplace_back(1, static_cast<char>(std::tolower(c)));
        }
    }
    return tokens;
}

bool isOneOf(std::string_view word, std::string_view choices)
{
    return (' ' + std::string(choices) + ' ').find(' ' + std::string(word) + ' ')
           != std::string::npos;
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
