package dev.quern.bench.speed;

import java.util.List;
import java.util.stream.Stream;

/** What the benchmark runs. A kernel of our own lies among the resources, as {@code NAME.cl}. */
final class Workloads {
    private Workloads() {}

    /** Any workload of any of the benchmarks. */
    static Workload named(String name) {
        return Stream.of(all(), AgreementWorkloads.all(), OverheadCommand.emptyLaunches())
                .flatMap(List::stream)
                .filter(workload -> workload.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static List<Workload> all() {
        return Stream.of(
                        CoreWorkloads.all(),
                        GridWorkloads.all(),
                        GroupWorkloads.all(),
                        IrregularWorkloads.all(),
                        IntegerWorkloads.all(),
                        MathWorkloads.all(),
                        ImageWorkloads.all())
                .flatMap(List::stream)
                .toList();
    }
}
