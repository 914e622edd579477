"""Usage: beside_lammps.py MDPRIM_LJ [CELLS...]

Times the melt on the CPU beside LAMMPS's, on 1 and 2 ranks of one thread. Each figure is the best of
three runs, taken in turn. The goal is 1.5 times plain LAMMPS's speed.
"""

import json
import os
import re
import subprocess
import sys

MELT = """units lj
lattice fcc 0.8442
region box block 0 {cells} 0 {cells} 0 {cells}
create_box 1 box
create_atoms 1 box
mass 1 1
velocity all create 1.44 1
pair_style lj/cut 2.5
pair_coeff 1 1 1 1
neighbor 0.3 bin
neigh_modify delay 0 every 20 check no
fix 1 all nve
thermo 50
run {steps}
"""


def run(ranks, command, text=""):
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks)]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    return subprocess.check_output(launcher + command, input=text, text=True, env=environment)


def main(program, *sizes):
    print(f"{'atoms':>8} {'ranks':>5} {'ms a step':>10} {'LAMMPS':>8} {'ratio':>6} {'with OPT':>9} {'ratio':>6}")
    for cells in map(int, sizes or (9, 20, 42, 63)):
        steps = 20 * max(1, 20000 // cells**3)
        ours = [program, "--device", "cpu", "--json", "--cells", str(cells), "--steps", str(steps)]
        for ranks in (1, 2):

            def lammps(*options):
                script = MELT.format(cells=cells, steps=steps)
                output = run(ranks, ["lmp", "-log", "none", "-nocite", *options], script)
                return float(re.search(r"Loop time of (\S+)", output)[1])

            turns = [(json.loads(run(ranks, ours))["seconds"], lammps(), lammps("-sf", "opt")) for _ in range(3)]
            own, plain, tuned = (1e3 * min(times) / steps for times in zip(*turns))
            print(
                f"{4 * cells**3:8} {ranks:5} {own:10.3f} {plain:8.3f} {plain / own:6.2f} {tuned:9.3f} {tuned / own:6.2f}"
                + (" MISSED" if plain / own < 1.5 else ""),
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
