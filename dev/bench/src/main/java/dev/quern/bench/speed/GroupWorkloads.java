package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.UINT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** Kernels whose work-items cooperate, through local memory or atomics. */
final class GroupWorkloads {
    private static final String GROUP = "groups";

    private GroupWorkloads() {}

    static List<Workload> all() {
        return List.of(scan(), dotProduct(), histogram(), tally(), bitonic(), median());
    }

    private static Workload scan() {
        int n = 1 << 20;
        return Workload.of(
                GROUP,
                "scan",
                Grid.of(n / 2).inGroupsOf(256),
                within(0, UINT, 1),
                in -> List.of(in.randomWords(n), in.zeros(n), in.localFloats(512)));
    }

    private static Workload dotProduct() {
        int n = 1 << 22;
        return Workload.of(
                GROUP,
                "dot_product",
                Grid.of(64 * 256).inGroupsOf(256),
                within(1e-5, FLOAT, 2),
                in ->
                        List.of(
                                in.randomFloats(n, 0, 1),
                                in.randomFloats(n, 0, 1),
                                in.zeros(64),
                                in.localFloats(256),
                                in.value(n)));
    }

    private static Workload histogram() {
        int n = 1 << 22;
        return Workload.of(
                GROUP,
                "histogram",
                Grid.of(64 * 256).inGroupsOf(256),
                within(0, UINT, 1),
                in -> List.of(in.randomWords(n / 4), in.zeros(256), in.value(n)));
    }

    private static Workload tally() {
        int n = 1 << 20;
        return Workload.of(
                GROUP,
                "tally",
                Grid.of(n),
                within(0, UINT, 1),
                in -> List.of(in.randomFloats(n, 0, 1), in.zeros(1024), in.value(1024)));
    }

    private static Workload bitonic() {
        int n = 1 << 18;
        return Workload.of(
                GROUP,
                "bitonic",
                Grid.of(n).inGroupsOf(256),
                within(0, UINT, 1),
                in -> List.of(in.randomWords(n), in.zeros(n), in.localFloats(256)));
    }

    private static Workload median() {
        int n = 256;
        return Workload.of(
                        GROUP,
                        "median",
                        Grid.of(32, n).inGroupsOf(32, 1),
                        within(0, FLOAT, 1),
                        in ->
                                List.of(
                                        in.randomFloats(n * n, 0, 1),
                                        in.zeros(n * n),
                                        in.localFloats(8 * 32),
                                        in.value(3),
                                        in.value(3),
                                        in.value(n),
                                        in.value(n)))
                .from(
                        List.of(Workload.SILX + "bitonic.cl", Workload.SILX + "medfilt.cl"),
                        "medfilt2d");
    }
}
