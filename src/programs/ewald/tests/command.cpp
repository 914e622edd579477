#include "programs/ewald/command.h"

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <zlib.h>

namespace gmx::prim::ewald
{
namespace
{

namespace fs = std::filesystem;
using testing::HasSubstr;

class CommandTest : public testing::Test
{
public:
    CommandTest()
    {
        fs::create_directories(folder);
        // Two opposite charges, 2 Å apart in a box so large that they are almost alone.
        std::ofstream(data) << "\n2 atoms\n0 500 xlo xhi\n0 500 ylo yhi\n0 500 zlo zhi\n"
                               "Atoms\n9 1 -1 3 0 0\n4 1 1 1 0 0\n";
    }
    ~CommandTest() override { fs::remove_all(folder); }

    int run(std::vector<const char*> arguments)
    {
        arguments.insert(arguments.begin(), "mdprim-ewald");
        std::ostringstream outStream, errorStream;
        const int status = runCommand(static_cast<int>(arguments.size()), arguments.data(),
                                      outStream, errorStream);
        out = outStream.str();
        errors = errorStream.str();
        return status;
    }

    static std::string contents(const fs::path& path)
    {
        std::ostringstream text;
        text << std::ifstream(path).rdbuf();
        return text.str();
    }

    const fs::path folder =
            fs::temp_directory_path() / ("mdprim-ewald-" + std::to_string(getpid()));
    const fs::path data = folder / "pair.data";
    const fs::path forces = folder / "forces";
    std::string out, errors;
};

TEST_F(CommandTest, PrintsTheMadelungConstantWithNoFile)
{
    ASSERT_EQ(run({}), 0) << errors;
    EXPECT_THAT(out, testing::ContainsRegex("Madelung +1\\.74756.*1\\.747564594633"));
    EXPECT_EQ(errors, "");
}

TEST_F(CommandTest, PrintsOneJsonObject)
{
    ASSERT_EQ(run({ "--json", "--device", "cpu", "--precision", "double", "--accuracy", "1e-12" }),
              0)
            << errors;
    const auto json = nlohmann::json::parse(out);
    EXPECT_EQ(json.at("device"), "cpu");
    EXPECT_EQ(json.at("atoms"), 512);
    EXPECT_GT(json.at("k_vectors"), 0);
    EXPECT_EQ(json.at("virial").size(), 6U);
    EXPECT_EQ(json.at("kinetic"), 0);
    EXPECT_EQ(json.at("temperature"), 0);
    EXPECT_NEAR(json.at("madelung"), 1.747564594633, 1e-9);
    double total = 0;
    for (const char* term : { "real", "reciprocal", "self", "intramolecular", "background" })
    {
        total += json.at(term).get<double>();
    }
    EXPECT_DOUBLE_EQ(json.at("total"), total);
}

TEST_F(CommandTest, ThePrecisionFollowsTheAccuracyUnlessItIsGiven)
{
    ASSERT_EQ(run({ "--json", "--accuracy", "1e-10" }), 0) << errors;
    EXPECT_EQ(nlohmann::json::parse(out).at("precision"), "double");
    EXPECT_NEAR(nlohmann::json::parse(out).at("madelung"), 1.747564594633, 1e-9);
    ASSERT_EQ(run({ "--json", "--accuracy", "1e-10", "--precision", "mixed" }), 0) << errors;
    EXPECT_EQ(nlohmann::json::parse(out).at("precision"), "mixed");
}

TEST_F(CommandTest, TakesAndReportsTheStyleAndTheUnits)
{
    std::ofstream(data) << "\n2 atoms\n0 20 xlo xhi\n0 20 ylo yhi\n0 20 zlo zhi\nMasses\n\n1 23\n"
                           "Atoms\n\n1 1 1 4 4 4\n2 1 1 7 4 4\nVelocities\n\n1 4 0 0\n2 -4 0 0\n";
    EXPECT_EQ(run({ data.c_str() }), 1);
    ASSERT_EQ(run({ data.c_str(), "--atom-style", "charge" }), 0) << errors;
    EXPECT_THAT(out, HasSubstr("atom_style charge, units real (assumed)"));
    EXPECT_THAT(errors, HasSubstr("--units metal"));

    ASSERT_EQ(run({ data.c_str(), "--atom-style", "charge", "--units", "metal", "--json" }), 0)
            << errors;
    const auto json = nlohmann::json::parse(out);
    EXPECT_EQ(json.at("atom_style"), "charge");
    EXPECT_EQ(json.at("file_units"), "metal");
    EXPECT_NEAR(json.at("temperature"), 295.068, 1e-3);
    EXPECT_EQ(errors, "");
}

TEST_F(CommandTest, ReadsAGzippedFileOnlyIfItIsWhole)
{
    const fs::path packed = folder / "pair.data.gz";
    gzFile file = gzopen(packed.c_str(), "wb");
    gzputs(file, contents(data).c_str());
    ASSERT_EQ(gzclose(file), Z_OK);
    ASSERT_EQ(run({ packed.c_str(), "--json" }), 0) << errors;
    EXPECT_NEAR(nlohmann::json::parse(out).at("total"), -332.06371 / 2, 1e-3);

    // Only the checksum and the length are lost.
    fs::resize_file(packed, fs::file_size(packed) - 8);
    EXPECT_EQ(run({ packed.c_str() }), 1);
    EXPECT_THAT(errors, HasSubstr("pair.data.gz: unexpected end of file"));
    fs::resize_file(packed, fs::file_size(packed) + 8);
    EXPECT_EQ(run({ packed.c_str() }), 1);
    EXPECT_THAT(errors, HasSubstr("incorrect data check"));
}

TEST_F(CommandTest, ReplacesTheForcesInTheFilesOrderThroughALink)
{
    std::ofstream(forces) << "old\n";
    fs::permissions(forces, fs::perms::owner_read | fs::perms::owner_write);
    const fs::path link = folder / "link";
    fs::create_symlink(forces, link);
    ASSERT_EQ(run({ data.c_str(), "--precision", "double", "--forces", link.c_str() }), 0)
            << errors;

    std::istringstream lines(contents(forces));
    const std::vector<double> numbers(std::istream_iterator<double>(lines), {});
    const double pull = 332.06371 / 4;
    EXPECT_THAT(numbers, testing::Pointwise(testing::DoubleNear(1e-4),
                                            std::vector<double>{ 9, -pull, 0, 0, 4, pull, 0, 0 }));
    EXPECT_TRUE(fs::is_symlink(link));
    EXPECT_EQ(fs::status(forces).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(CommandTest, ABadRunNamesItsCauseAndLosesNothing)
{
    std::ofstream(forces) << "old\n";
    const std::pair<std::vector<const char*>, const char*> faults[] = {
        { { "missing.data" }, "cannot read missing.data: No such file" },
        { { folder.c_str() }, "Is a directory" },
        { { forces.c_str() }, "would overwrite the data file" },
        { { "--alpha", "nan" }, "--alpha: expected a number from" },
        { { "--cutoff", "-1" }, "--cutoff: expected a number from" },
        { { "--cutoff", "12" }, "limit of 11.28 Å" },
        { { "--accuracy", "1" }, "--accuracy: expected a number from" },
        { { "--kcut", "1e6" }, "the limit is 10000000" },
        { { "--temperature", "300" }, "needs velocities" },
        { { "--precision", "half" }, "--precision" },
        { { "--units", "metal" }, "--units requires FILE" },
        { { data.c_str(), "--units", "lj" }, "--units" },
        { { "--bogus" }, "--bogus" },
    };
    for (auto [arguments, cause] : faults)
    {
        arguments.insert(arguments.end(), { "--forces", forces.c_str() });
        EXPECT_NE(run(arguments), 0);
        EXPECT_THAT(errors, HasSubstr(cause));
        EXPECT_EQ(out, "");
        EXPECT_EQ(contents(forces), "old\n");
    }
    EXPECT_NE(run({ "--forces", (folder / "missing" / "forces").c_str() }), 0);
    EXPECT_THAT(errors, HasSubstr("cannot write"));
}

TEST_F(CommandTest, SaysWhenTheBoxIsTooSmallForTheAccuracy)
{
    EXPECT_EQ(run({ "--alpha", "0.1" }), 0);
    EXPECT_THAT(errors, HasSubstr("an accuracy of only 0.28"));
}

} // namespace
} // namespace gmx::prim::ewald
