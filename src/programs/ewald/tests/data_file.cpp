#include "programs/ewald/data_file.h"

#include <random>
#include <sstream>

#include <gmock/gmock.h>

#include "programs/ewald/input_error.h"

namespace gmx::prim::ewald
{
namespace
{

using testing::ElementsAre;

// Line numbers: the header has 3 to 9, Masses 11, Atoms 16, Velocities 22 and Bonds 28.
constexpr const char* c_water = R"(A water molecule

3 atoms
2 bonds
2 atom types
0 10 xlo xhi
-1 10 ylo yhi
2 14 zlo zhi
1 2 3 xy xz yz

Masses

1 16
2 1.008

Atoms # full

70 1 2 0.4 1.5 2 3
5 1 1 -0.8 1 1 3
12 1 2 0.4 0.5 2 3

Velocities

5 0.1 0 0
12 0 0.2 0
70 0 0 0.3

Bonds

1 1 5 70
2 1 12 5
)";

using Edit = std::pair<std::string, std::string>;

//! Reads the water file with every occurrence of each edit's first text replaced by its second.
System readEdited(const std::vector<Edit>& edits)
{
    std::string text = c_water;
    for (const auto& [from, to] : edits)
    {
        EXPECT_NE(text.find(from), std::string::npos) << from;
        for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        {
            text.replace(at, from.size(), to);
        }
    }
    std::istringstream input(text);
    return readDataFile(input, "water").system;
}

void expectWater(const System& system)
{
    EXPECT_EQ(system.box.edge(0), Vector(10, 0, 0));
    EXPECT_EQ(system.box.edge(1), Vector(1, 11, 0));
    EXPECT_EQ(system.box.edge(2), Vector(2, 3, 12));
    EXPECT_THAT(system.ids, ElementsAre(70, 5, 12));
    EXPECT_THAT(system.charges, ElementsAre(0.4, -0.8, 0.4));
    EXPECT_THAT(system.masses, ElementsAre(1.008, 16, 1.008));
    EXPECT_EQ(system.positions, std::vector<Vector>({ { 1.5, 2, 3 }, { 1, 1, 3 }, { 0.5, 2, 3 } }));
    EXPECT_EQ(system.velocities,
              std::vector<Vector>({ { 0, 0, 0.3 }, { 0.1, 0, 0 }, { 0, 0.2, 0 } }));
    EXPECT_EQ(system.bonds, (std::vector<std::array<int, 2>>{ { 1, 0 }, { 2, 1 } }));
}

TEST(DataFileTest, ReadsTheSameFromEachWayOfWritingAFile)
{
    const Edit toCharge[] = { { "70 1 2", "70 2" }, { "5 1 1", "5 1" }, { "12 1 2", "12 2" } };
    const std::vector<std::vector<Edit>> forms = {
        {},
        { { "\n", "\r\n" } },
        { { "\n", "\r" } },
        { { " ", "\xC2\xA0" } },
        { { " ", "\t " }, { "\n", " \n\t" } },
        { { "\n\n", "\n" }, { "12 5\n", "12 5" } },
        { { "\n", " # a remark\n# another\n" } },
        { { "A water molecule", "" } },
        { { "A water molecule", "Atoms" } },
        { { "A water molecule", "1 water\nfrom a friend" } },
        { { "A water molecule\n\n", "\xEF\xBB\xBF" } },
        { { "A water molecule", "7 bonds" } },
        { { "A water molecule", "-1 atoms\nfrom a friend" } },
        { { "A water molecule", "1 atom types" } },
        { { "A water molecule", "5 1 xlo xhi" } },
        { { "A water molecule", "4 4 4 avec" } },
        { { "A water molecule", "2 ellipsoids" }, { " # full", "" } },
        { { "2 bonds\n", "" }, { "A water molecule", "2 bonds" } },
        { { "0 10 xlo xhi\n", "" }, { "A water molecule", "0 10 xlo xhi" } },
        { { "Masses\n", "Masses\ntype mass" },
          { "full\n", "full\nid mol type q x y z" },
          { "Velocities\n", "Velocities\nvelocities" },
          { "Bonds\n", "Bonds\n---------" } },
        { { "Masses\n", "Masses\n1 2" },
          { "full\n", "full\n1 2 3 4 5 6 7" },
          { "Velocities\n", "Velocities\n5 9 9 9" },
          { "Bonds\n", "Bonds\n2 in all" } },
        { { "Masses\n", "Pair Coeffs\nvelocities come later\n1 0.1 3\n2 0 0\nMasses\n" } },
        { { "Masses\n", "Pair Coeffs\nMasses\n" } },
        { { "\n\n", "\n" }, { "2 atom types\n", "" } },
        { { " # full", "" } },
        { { " # full", " #full/omp" } },
        { { " # full", " # id mol type q x y z" } },
        { { " 2 3\n", " 2 3 0 -1 +2\n" }, { " 1 3\n", " 1 3 0 0 0\n" }, { " # full", "" } },
        { toCharge[0], toCharge[1], toCharge[2], { "full", "charge" } },
        { toCharge[0], toCharge[1], toCharge[2], { " # full", "" } },
        { { " 0.4 ", " +4.0E-01 " }, { " 0.5 ", " .5 " } },
        { { "Velocities", "VELOCITIES" } },
        { { "2 atom types\n", "7 atom types\n1 bond types\n1 angles\n4 extra bond per atom\n" },
          { "Atoms", "Pair Coeffs # lj/cut\n\n1 0.1 3\n2 0 0\n\nAngles\n\n1 1 70 5 "
                     "12\n\nCS-Info\n\n5 1\n\nAtoms" } },
        { { "Bonds\n\n1 1 5 70\n2 1 12 5\n", "" },
          { "Masses", "Bonds\n\n1 1 5 70\n2 1 12 5\n\nMasses" } },
        { { "Masses\n\n1 16", "Atom Type Labels\n\n1 OW\n2 HW\n\nMasses\n\nOW 16" },
          { "70 1 2", "70 1 HW" } },
        { { "0 10 xlo xhi", "10 0 0 avec" },
          { "-1 10 ylo yhi", "1 11 0 bvec" },
          { "2 14 zlo zhi", "2 3 12 cvec" },
          { "xy xz yz", "abc origin" } },
    };
    for (const auto& edits : forms)
    {
        SCOPED_TRACE(testing::PrintToString(edits));
        EXPECT_NO_THROW(expectWater(readEdited(edits)));
    }
}

TEST(DataFileTest, ATitleLikeAHeaderLineAddsNothing)
{
    EXPECT_TRUE(readEdited({ { "2 bonds\n", "" },
                             { "Bonds\n\n1 1 5 70\n2 1 12 5\n", "" },
                             { "A water molecule", "3 bonds" } })
                        .bonds.empty());
    EXPECT_EQ(readEdited({ { "1 2 3 xy xz yz", "" }, { "A water molecule", "1 2 3 xy xz yz" } })
                      .box.edge(2),
              Vector(0, 0, 12));
}

TEST(DataFileTest, RefusesTextPastTheLimit)
{
    // Repeats a comment without end.
    struct Endless : std::streambuf
    {
        int_type underflow() override
        {
            setg(text.data(), text.data(), text.data() + text.size());
            return '#';
        }
        std::string text = std::string(100'000, '#') + '\n';
    } endless;
    std::istream input(&endless);
    EXPECT_THAT([&] { readDataFile(input, "endless"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("limit of 100000000 bytes")));
}

TEST(DataFileTest, MassesAndVelocitiesAreOptional)
{
    EXPECT_TRUE(readEdited({ { "Masses\n\n1 16\n2 1.008", "" } }).masses.empty());
    EXPECT_TRUE(readEdited({ { "Velocities\n\n5 0.1 0 0\n12 0 0.2 0\n70 0 0 0.3", "" } })
                        .velocities.empty());
}

TEST(DataFileTest, NamesTheLineAndTheCause)
{
    const std::pair<std::vector<Edit>, const char*> faults[] = {
        { { { c_water, "" } }, "found no atoms in the header" },
        { { { "3 atoms", "10000001 atoms" } },
          "line 3: the header asks for '10000001' atoms; the limit is 0 to 10000000" },
        { { { "3 atoms", "99999999999999999999999 atoms" } }, "the limit is 0 to 10000000" },
        { { { "3 atoms", "-3 atoms" } }, "the limit is 0 to" },
        { { { "3 atoms", "2 atoms" } }, "line 20: Atoms has more than the 2 lines" },
        { { { "3 atoms", "4 atoms" } }, "line 22: Atoms ends after 3 of the 4 lines" },
        { { { "2 bonds\n", "\n" } }, "line 30: Bonds has more than the 0 lines" },
        { { { "2 bonds", "2 bnods" } }, "line 4: '2 bnods' is not a line of" },
        { { { "xy xz yz", "xy yz xz" } }, "line 9: '1 2 3 xy yz xz' is not a line of" },
        { { { "-1 10 ylo yhi", "" } }, "without the box's 'ylo yhi'" },
        { { { "-1 10 ylo", "10 -1 ylo" } }, "line 7: the box's upper bound" },
        { { { "-1 10 ylo", "0 1e-9 ylo" } }, "flatter than the limit" },
        { { { "# full", "# sphere" } }, "line 16: atom_style 'sphere' is not supported" },
        { { { " # full", "" }, { " 0.4", "" }, { " -0.8", "" } },
          "line 16: the file names no atom style, and column 3 is above zero" },
        { { { "1 1 3\n", "1 1\n" } }, "line 19: found 6 columns" },
        { { { "1 1 3\n", "1 1 3 0.1 0 0\n" } },
          "line 19: expected a whole number below 2^63 for an image flag" },
        { { { "-0.8", "-0,8" } }, "line 19: expected a number for the charge, found '-0,8'" },
        { { { "-0.8", "\xE2\x88\x92"
                      "0.8" } },
          "found '\\xE2\\x88\\x920.8'" },
        { { { "1.5", "nan" } }, "line 18: expected a number for a coordinate" },
        { { { "1.5", "1e30" } }, "line 18: a coordinate is 1e+30, past the limit" },
        { { { "12 1 2", "70 1 2" } }, "line 20: a second atom with id 70" },
        { { { "12 1 2", "12 1 3" } }, "line 20: atom 12 has type 3, outside 1 to 2" },
        { { { "1 16\n", "\n" } }, "line 19: atom 5 has type 1, which Masses lacks" },
        { { { "1 16", "1 0" } }, "line 13: type 1 needs one mass" },
        { { { "1 16\n", "type mass\n1 16\n" } },
          "line 13: expected another line of Masses, found 'type mass'" },
        { { { "5 1 1", "the oxygen\n5 1 1" } },
          "line 19: expected another line of Atoms, found 'the oxygen'" },
        { { { "1 2 3 xy", "the tilts\n1 2 3 xy" } },
          "line 9: 'the tilts' ends the header before its line 10" },
        { { { "0 10 xlo xhi", "10 0 0 avec" } }, "both 'xy xz yz' and 'avec'" },
        { { { "12 0 0.2", "13 0 0.2" } }, "line 25: no atom has id 13" },
        { { { "12 0 0.2", "5 0 0.2" } }, "line 25: a second velocity for atom 5" },
        { { { "Velocities", "Velocites" } }, "line 22: 'velocites' looks like a misspelt" },
        { { { "12 5\n", "5 5\n" } }, "line 31: atom 5 is bonded to itself" },
        { { { "Bonds\n\n1 1 5 70\n2 1 12 5\n", "" } }, "without the Bonds section" },
        { { { "Bonds", "Masses" } }, "line 28: a second Masses section" },
        { { { "A", std::string("A\0", 2) } }, "line 1: a zero byte" },
        { { { "water", std::string(2'000'000, 'w') } },
          "line 1: the line is longer than the limit" },
    };
    for (const auto& fault : faults)
    {
        EXPECT_THAT([&] { readEdited(fault.first); },
                    testing::ThrowsMessage<InputError>(testing::HasSubstr(fault.second)));
    }
}

TEST(DataFileTest, ADamagedFileIsRefusedOrGivesAWholeSystem)
{
    std::mt19937 random(1);
    constexpr std::string_view c_bytes = "0123456789 \n#-.eA";
    for (int trial = 0; trial < 3000; ++trial)
    {
        std::string text = c_water;
        text.replace(random() % text.size(), random() % 4, random() % 3,
                     c_bytes[random() % c_bytes.size()]);
        std::istringstream input(text);
        try
        {
            const System system = readDataFile(input, "water").system;
            ASSERT_EQ(system.size(), 3) << text;
            ASSERT_EQ(system.bonds.size(), 2U) << text;
            ASSERT_GT(system.box.volume(), 0) << text;
        }
        catch (const InputError& error)
        {
            ASSERT_THAT(error.what(), testing::StartsWith("water, line "));
        }
    }
}

} // namespace
} // namespace gmx::prim::ewald
