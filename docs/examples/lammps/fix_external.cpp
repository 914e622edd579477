// LAMMPS runs the dynamics of its peptide, and mdprim supplies the reciprocal-space part through
// fix external. The same run with LAMMPS's own Ewald sum is the reference.
// Usage: mpirun -np N PROGRAM data.peptide
#include <cmath>
#include <cstdio>
#include <optional>
#include <string>
#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "programs/ewald/constants.h"
#include "programs/ewald/mpi_ranks.h"
#include "programs/ewald/reciprocal.h"

#define LAMMPS_LIB_MPI
#include <lammps/library.h>

using namespace gmx::prim;
using namespace gmx::prim::ewald;

namespace
{

constexpr double c_alpha = 0.3;
constexpr double c_kcutSquared = 3.37249341046511; // What LAMMPS makes of kmax/ewald 8 8 8.
constexpr int c_steps = 200;

//! Answers fix external in a box that does not change.
template<typename Real>
class LongRangeFix
{
public:
    explicit LongRangeFix(void* lammps) : lammps_(lammps)
    {
        lammps_commands_string(lammps, "kspace_modify compute no\n"
                                       "fix mdprim all external pf/callback 1 1\n"
                                       "fix_modify mdprim energy yes virial yes\n");
        const auto callback = [](void* self, std::int64_t /*step*/, int count, int* /*ids*/,
                                 double** x, double** f)
        { static_cast<LongRangeFix*>(self)->compute(count, x, f); };
        lammps_set_fix_external_callback(lammps, "mdprim", callback, this);

        Vector low, high;
        double xy, yz, xz;
        lammps_extract_box(lammps, low, high, &xy, &yz, &xz, nullptr, nullptr);
        const Vector size = high - low;
        box_ = Box({ size[0], 0, 0 }, { xy, size[1], 0 }, { xz, yz, size[2] });
        centre_ = low + box_.cartesian({ 0.5, 0.5, 0.5 });
    }

    double seconds = 0;

private:
    void compute(int count, double** x, double** f)
    {
        seconds -= MPI_Wtime();
        //! [callback]
        const auto* charges = static_cast<const double*>(lammps_extract_atom(lammps_, "q"));
        atoms_.resizeForOverwrite(stream_, Layout::flat(count));
        forces_.resizeForOverwrite(stream_, Layout::flat(count));
        upload(stream_, viewOf(x, count, 3), atoms_.view(),
               TransferOptions().subtract(centre_).fourthLane(viewOf(charges, count)));
        if (!reciprocal_)
        {
            reciprocal_.emplace(stream_, ranks_, box_, c_alpha,
                                KVectors(box_, std::sqrt(c_kcutSquared)), atoms_.view());
        }
        const LongRangeTerms terms = reciprocal_->compute(atoms_.view(), forces_.view());
        download(stream_, forces_.view(), viewOf(f, count, 3), TransferOptions().times(c_coulomb));
        //! [callback]

        // LAMMPS expects the totals over all ranks, which these are.
        std::array<double, 6> virial = terms.virial;
        scal(Stream(Device::cpu()), c_coulomb, viewOf(virial));
        lammps_fix_external_set_virial_global(lammps_, "mdprim", virial.data());
        lammps_fix_external_set_energy_global(
                lammps_, "mdprim", c_coulomb * (terms.reciprocal + terms.self + terms.background));
        seconds += MPI_Wtime();
    }

    void* lammps_;
    Box box_;
    Vector centre_;
    MpiRanks ranks_{ MPI_COMM_WORLD };
    Stream stream_{ Device::best() };
    DeviceArray<Atom<Real>> atoms_{ stream_ };
    DeviceArray<Vec3<Real>> forces_{ stream_ };
    std::optional<Reciprocal<Real>> reciprocal_;
};

//! Leaves the sum to LAMMPS.
struct NoFix
{
    explicit NoFix(void* /*lammps*/) {}
    double seconds = 0;
};

struct Outcome
{
    std::vector<double> energy, pressure, forces; // At step 0.
    double drift = 0;                             // The total energy's largest change.
    double stepSeconds, fixSeconds;
};

template<typename Fix>
Outcome simulate(const std::string& dataFile)
{
    const char* arguments[] = { "lammps", "-screen", "none", "-log", "none", "-nocite" };
    void* lammps = lammps_open(6, const_cast<char**>(arguments), MPI_COMM_WORLD, nullptr);
    const std::string script = R"(
        units real
        atom_style full
        pair_style lj/charmm/coul/long 8.0 10.0
        bond_style harmonic
        angle_style charmm
        dihedral_style charmm
        improper_style harmonic
        kspace_style ewald 1e-5
        kspace_modify gewald )" + std::to_string(c_alpha)
                               + R"( kmax/ewald 8 8 8
        read_data ")" + dataFile
                               + R"("
        thermo_style custom etotal pe pxx pyy pzz pxy pxz pyz
        timestep 1.0
    )";
    lammps_commands_string(lammps, script.c_str());
    Fix fix(lammps);

    Outcome outcome;
    lammps_command(lammps, "run 0 post no");
    outcome.energy = { lammps_get_thermo(lammps, "pe") };
    for (const char* component : { "pxx", "pyy", "pzz", "pxy", "pxz", "pyz" })
    {
        outcome.pressure.push_back(lammps_get_thermo(lammps, component));
    }
    outcome.forces.resize(3 * static_cast<std::size_t>(lammps_get_natoms(lammps)));
    lammps_gather_atoms(lammps, const_cast<char*>("f"), 1, 3, outcome.forces.data());

    lammps_commands_string(lammps, "fix constraints all shake 1e-8 50 0 b 4 6 8 10 12 14 18 a 31\n"
                                   "fix dynamics all nve\n"
                                   "run 0 post no\n");
    const double initialEnergy = lammps_get_thermo(lammps, "etotal");
    fix.seconds = 0;
    const double start = MPI_Wtime();
    for (int step = 0; step < c_steps; step += 10)
    {
        lammps_command(lammps, "run 10 pre no post no");
        outcome.drift = std::max(outcome.drift,
                                 std::abs(lammps_get_thermo(lammps, "etotal") - initialEnergy));
    }
    outcome.stepSeconds = (MPI_Wtime() - start) / c_steps;
    outcome.fixSeconds = fix.seconds / c_steps;
    lammps_close(lammps);
    return outcome;
}

//! Returns the norm of the difference over that of the reference.
double relativeError(const std::vector<double>& values, const std::vector<double>& reference)
{
    double error = 0, size = 0;
    for (std::size_t i = 0; i < reference.size(); ++i)
    {
        error = std::hypot(error, values[i] - reference[i]);
        size = std::hypot(size, reference[i]);
    }
    return error / size;
}

//! Prints a row on rank 0, and returns whether \p ours agrees with \p theirs.
bool compare(const char* name, const Outcome& ours, const Outcome& theirs, double tolerance)
{
    const double energy = relativeError(ours.energy, theirs.energy);
    const double pressure = relativeError(ours.pressure, theirs.pressure);
    const double forces = relativeError(ours.forces, theirs.forces);
    if (MpiRanks(MPI_COMM_WORLD).index() == 0)
    {
        // The rest of a step is the same in both runs, so the difference is LAMMPS's Ewald sum.
        const double theirSum = theirs.stepSeconds - (ours.stepSeconds - ours.fixSeconds);
        std::printf("%s: at step 0 the energy differs by %.1e, the pressure by %.1e, the forces by "
                    "%.1e\n"
                    "  drift in %d steps  %8.4f kcal/mol, LAMMPS %8.4f\n"
                    "  whole step         %8.3f ms,       LAMMPS %8.3f (%.2fx)\n"
                    "  reciprocal part    %8.3f ms,       LAMMPS %8.3f (%.2fx)\n",
                    name, energy, pressure, forces, c_steps, ours.drift, theirs.drift,
                    1e3 * ours.stepSeconds, 1e3 * theirs.stepSeconds,
                    theirs.stepSeconds / ours.stepSeconds, 1e3 * ours.fixSeconds, 1e3 * theirSum,
                    theirSum / ours.fixSeconds);
    }
    // The integrator causes the drift, so the two agree to within rounding, either way.
    return energy < tolerance && pressure < tolerance && forces < tolerance
           && ours.drift <= 1.01 * theirs.drift;
}

} // namespace

int main(int argc, char** argv)
{
    if (argc != 2)
    {
        std::fprintf(stderr, "usage: %s data.peptide\n", argv[0]);
        return 2;
    }
    int threadSupport = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threadSupport);
    const Outcome reference = simulate<NoFix>(argv[1]);
    const bool doubleAgrees =
            compare("double", simulate<LongRangeFix<double>>(argv[1]), reference, 1e-10);
    const bool mixedAgrees =
            compare("mixed", simulate<LongRangeFix<float>>(argv[1]), reference, 1e-5);
    MPI_Finalize();
    return doubleAgrees && mixedAgrees ? 0 : 1;
}
