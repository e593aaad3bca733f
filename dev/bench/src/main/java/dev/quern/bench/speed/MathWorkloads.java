package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** Kernels that spend their time in math functions, at full accuracy. */
final class MathWorkloads {
    private static final String GROUP = "math";

    private MathWorkloads() {}

    static List<Workload> all() {
        return List.of(blackScholes(), nbody(), waves(), haversine(), softmax(), butterfly());
    }

    private static Workload blackScholes() {
        int n = 1 << 21;
        return Workload.of(
                GROUP,
                "black_scholes",
                Grid.of(n),
                within(1e-4, FLOAT, 0, 1),
                in ->
                        List.of(
                                in.zeros(n),
                                in.zeros(n),
                                in.randomFloats(n, 5, 30),
                                in.randomFloats(n, 1, 100),
                                in.randomFloats(n, 0.25f, 10),
                                in.value(0.02f),
                                in.value(0.3f)));
    }

    private static Workload nbody() {
        int n = 4096;
        return Workload.of(
                GROUP,
                "nbody",
                Grid.of(n),
                within(1e-4, FLOAT, 1, 2),
                in ->
                        List.of(
                                in.randomFloats(4 * n, 0, 1),
                                in.zeros(4 * n),
                                in.zeros(4 * n),
                                in.value(n),
                                in.value(1e-3f),
                                in.value(1e-2f)));
    }

    private static Workload waves() {
        int n = 1 << 20;
        return Workload.of(
                GROUP,
                "waves",
                Grid.of(n),
                within(1e-5, FLOAT, 1),
                in -> List.of(in.randomFloats(n, 0.1f, 10), in.zeros(n)));
    }

    private static Workload haversine() {
        int n = 1 << 19;
        return Workload.of(
                GROUP,
                "haversine",
                Grid.of(n),
                within(1e-6, FLOAT, 1),
                in ->
                        List.of(
                                in.randomFloats(2 * n, -1.5f, 1.5f),
                                in.zeros(n),
                                in.value(0.9f),
                                in.value(0.1f)));
    }

    private static Workload softmax() {
        int rows = 4096;
        int columns = 200;
        return Workload.of(
                GROUP,
                "softmax",
                Grid.of(rows),
                within(1e-5, FLOAT, 1),
                in ->
                        List.of(
                                in.randomFloats(rows * columns, -5, 5),
                                in.zeros(rows * columns),
                                in.value(columns)));
    }

    private static Workload butterfly() {
        int n = 1 << 20;
        return Workload.of(
                GROUP,
                "butterfly",
                Grid.of(n / 2),
                within(1e-5, FLOAT, 1),
                in -> List.of(in.randomFloats(2 * n, -1, 1), in.zeros(2 * n), in.value(64)));
    }
}
