package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.INT;
import static dev.quern.abi.ScalarType.UINT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** Kernels whose addresses or control flow depend on their data. */
final class IrregularWorkloads {
    private static final String GROUP = "irregular";

    private IrregularWorkloads() {}

    static List<Workload> all() {
        return List.of(spmv(), search(), nearest(), kmeans(), collatz(), trace());
    }

    private static Workload spmv() {
        int rows = 1 << 16;
        int longest = 32;
        return Workload.of(
                GROUP,
                "spmv",
                Grid.of(rows),
                within(1e-5, FLOAT, 4),
                in ->
                        List.of(
                                in.ascending(rows + 1, longest),
                                in.randomInts(rows * longest, rows),
                                in.randomFloats(rows * longest, 0, 1),
                                in.randomFloats(rows, 0, 1),
                                in.zeros(rows)));
    }

    private static Workload search() {
        int n = 1 << 18;
        return Workload.of(
                GROUP,
                "search",
                Grid.of(n),
                within(0, INT, 2),
                in ->
                        List.of(
                                in.ascending(n, 16),
                                in.randomInts(n, 8 * n),
                                in.zeros(n),
                                in.value(n)));
    }

    private static Workload nearest() {
        int n = 1 << 13;
        int points = 1000;
        return Workload.of(
                GROUP,
                "nearest",
                Grid.of(n),
                within(1e-5, FLOAT, 2),
                in ->
                        List.of(
                                in.randomFloats(2 * n, 0, 1),
                                in.randomFloats(2 * points, 0, 1),
                                in.zeros(n),
                                in.value(points)));
    }

    private static Workload kmeans() {
        int n = 1 << 15;
        int clusters = 16;
        int features = 20;
        return Workload.of(
                GROUP,
                "kmeans",
                Grid.of(n),
                within(0, INT, 2).exceptFor(1e-4),
                in ->
                        List.of(
                                in.randomFloats(n * features, 0, 1),
                                in.randomFloats(clusters * features, 0, 1),
                                in.zeros(n),
                                in.value(clusters),
                                in.value(features)));
    }

    private static Workload collatz() {
        int n = 1 << 17;
        return Workload.of(
                GROUP, "collatz", Grid.of(n), within(0, UINT, 0), in -> List.of(in.zeros(n)));
    }

    private static Workload trace() {
        int side = 512;
        int spheres = 24;
        return Workload.of(
                GROUP,
                "trace",
                Grid.of(side, side).inGroupsOf(16, 16),
                within(1e-2, FLOAT, 1).exceptFor(0.005),
                in ->
                        List.of(
                                in.randomFloats(8 * spheres, 0, 1),
                                in.zeros(4 * side * side),
                                in.value(spheres)));
    }
}
