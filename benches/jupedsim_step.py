#!/usr/bin/env python3
"""Times a step of 10,000 people in JuPedSim and in Throng, in one hall and by the same model, and prints the ratio.

    pip install jupedsim
    benches/jupedsim_step.py target/release/throng-sandbox

The hall is 120 x 100 m with 30 pillars, and its exit is the far end. Both use the collision-free speed model with a
radius of 0.2 m and a time gap of 1 s, and both step by 1/60 s. Throng's time is that of a whole `simulate` run less
that of a short one, so it includes the host, the characters' animation graphs and the flow field.
"""

import itertools
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import jupedsim  # type: ignore[import-not-found]
import shapely  # type: ignore[import-untyped]

Person = tuple[float, float, float]  # x, z and wished speed

ROUNDS, JUPEDSIM_STEPS, THRONG_SECONDS, STEPS_PER_S = 5, 60, 10, 60
PILLARS = list(itertools.product(range(10, 120, 20), range(10, 100, 20)))


def people() -> list[Person]:
    dice = random.Random(1)
    spots = [(1 + 0.9 * column, 1 + 0.9 * row) for column in range(100) for row in range(109)]
    clear = [(x, z) for x, z in spots if all(max(abs(x - px), abs(z - pz)) > 1.5 for px, pz in PILLARS)]
    return [
        (x + dice.uniform(-0.2, 0.2), z + dice.uniform(-0.2, 0.2), dice.uniform(1.19, 1.49)) for x, z in clear[:10_000]
    ]


def write_scene(folder: Path, crowd: list[Person]) -> None:
    boxes = [("[60, -0.1, 50]", "[120, 0.2, 100]")] + [(f"[{x}, 1.5, {z}]", "[2, 3, 2]") for x, z in PILLARS]
    pieces = ", ".join(f'{{ kind = "box", center = {center}, size_m = {size} }}' for center, size in boxes)
    (folder / "people.csv").write_text("x,y,z,speed_m_s\n" + "".join(f"{x},0,{z},{speed}\n" for x, z, speed in crowd))
    (folder / "hall.toml").write_text(
        f"version = 1\n[level]\npieces = [{pieces}]\n"
        "[destinations.out]\nboxes = [{ min = [118, -1, 0], max = [120, 2, 100] }]\nleave = true\n"
        '[crowds.people]\nplaces = "people.csv"\ngo_to = "out"\nradius_m = 0.2\ntime_gap_s = 1\n'
    )


def throng_run_s(sandbox: str, folder: Path, seconds: int) -> float:
    started = time.perf_counter()
    command = [sandbox, "simulate", str(folder / "hall.toml"), "--seconds", str(seconds), "--every", "1000"]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def jupedsim_step_ms(crowd: list[Person]) -> float:
    pillars = shapely.union_all([shapely.box(x - 1, z - 1, x + 1, z + 1) for x, z in PILLARS])
    hall = shapely.box(0, 0, 120, 100).difference(pillars)
    simulation = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=hall, dt=1 / STEPS_PER_S)
    exit_stage = simulation.add_exit_stage(shapely.box(118, 0, 120, 100))
    journey = simulation.add_journey(jupedsim.JourneyDescription([exit_stage]))
    for x, z, speed in crowd:
        simulation.add_agent(
            jupedsim.CollisionFreeSpeedModelAgentParameters(
                journey_id=journey, stage_id=exit_stage, position=(x, z), desired_speed=speed, radius=0.2, time_gap=1
            )
        )
    simulation.iterate(5)
    started = time.perf_counter()
    simulation.iterate(JUPEDSIM_STEPS)
    return 1e3 * (time.perf_counter() - started) / JUPEDSIM_STEPS


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sandbox, crowd, rounds = sys.argv[1], people(), []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_scene(folder, crowd)
        throng_run_s(sandbox, folder, 1)  # This fills the caches.
        for _ in range(ROUNDS):
            longer_s = throng_run_s(sandbox, folder, 1 + THRONG_SECONDS) - throng_run_s(sandbox, folder, 1)
            rounds.append((jupedsim_step_ms(crowd), 1e3 * longer_s / (THRONG_SECONDS * STEPS_PER_S)))
    theirs, ours = (statistics.median(times) for times in zip(*rounds, strict=True))
    ratio = statistics.median(theirs / ours for theirs, ours in rounds)
    print(f"{len(crowd)} people: a step takes JuPedSim {jupedsim.__version__} {theirs:.1f} ms, and Throng {ours:.2f}")
    print(f"Throng is {ratio:.1f} times as fast")


if __name__ == "__main__":
    main()
