package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.INT;
import static dev.quern.abi.ScalarType.UINT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** The classics, one for each basic pattern. */
final class CoreWorkloads {
    private static final String GROUP = "core";

    /** The width and height of pictures. */
    private static final int SIDE = 1024;

    private CoreWorkloads() {}

    static List<Workload> all() {
        return List.of(saxpy(), sgemm(), reduce(), mandelbrot(), sha256(), convolution());
    }

    private static Workload saxpy() {
        int n = 1 << 23;
        return Workload.of(
                GROUP,
                "saxpy",
                Grid.of(n),
                within(1e-6, FLOAT, 2),
                in -> List.of(in.value(0.5f), in.randomFloats(n, 0, 1), in.randomFloats(n, 0, 1)));
    }

    private static Workload sgemm() {
        int n = 512;
        return Workload.of(
                GROUP,
                "sgemm",
                Grid.of(n, n).inGroupsOf(16, 16),
                within(1e-4, FLOAT, 3),
                in ->
                        List.of(
                                in.value(n),
                                in.randomFloats(n * n, -1, 1),
                                in.randomFloats(n * n, -1, 1),
                                in.zeros(n * n)));
    }

    private static Workload reduce() {
        int n = 1 << 22;
        int group = 256;
        return Workload.of(
                GROUP,
                "reduce",
                Grid.of(n).inGroupsOf(group),
                within(1e-6, FLOAT, 1),
                in ->
                        List.of(
                                in.randomFloats(n, 0, 1),
                                in.zeros(n / group),
                                in.localFloats(group),
                                in.value(n)));
    }

    private static Workload mandelbrot() {
        return Workload.of(
                GROUP,
                "mandelbrot",
                Grid.of(SIDE, SIDE),
                within(0, INT, 0).exceptFor(0.005),
                in ->
                        List.of(
                                in.zeros(SIDE * SIDE),
                                in.value(SIDE),
                                in.value(-2.1f),
                                in.value(-1.5f),
                                in.value(3f / SIDE),
                                in.value(256)));
    }

    private static Workload sha256() {
        int n = 1 << 18;
        return Workload.of(
                GROUP,
                "sha256",
                Grid.of(n),
                within(0, UINT, 1),
                in -> List.of(in.randomWords(16 * n), in.zeros(8 * n)));
    }

    private static Workload convolution() {
        return Workload.of(
                        GROUP,
                        "convolution",
                        Grid.of(SIDE, SIDE),
                        within(1e-5, FLOAT, 1),
                        in ->
                                List.of(
                                        in.randomFloats(SIDE * SIDE, 0, 1),
                                        in.zeros(SIDE * SIDE),
                                        in.gaussian(3),
                                        in.value(7),
                                        in.value(7),
                                        in.value(SIDE),
                                        in.value(SIDE),
                                        in.value(1)))
                .from(
                        List.of(Workload.SILX + "convolution.cl"),
                        "convol_2D_XY",
                        "-DUSED_CONV_MODE=1");
    }
}
