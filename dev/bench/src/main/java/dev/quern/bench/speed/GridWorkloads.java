package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.UCHAR;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** Stencils, matrices and pixels: kernels whose accesses follow a grid. */
final class GridWorkloads {
    private static final String GROUP = "grids";

    private GridWorkloads() {}

    static List<Workload> all() {
        return List.of(
                jacobi(),
                laplace3d(),
                sobel(),
                life(),
                transpose(),
                flip(),
                matmul(),
                matvec(),
                particles(),
                blend(),
                grey());
    }

    private static Workload jacobi() {
        int n = 1024;
        return Workload.of(
                GROUP,
                "jacobi",
                Grid.of(n, n),
                within(1e-6, FLOAT, 1),
                in ->
                        List.of(
                                in.randomFloats(n * n, 0, 1),
                                in.zeros(n * n),
                                in.value(n),
                                in.value(n)));
    }

    private static Workload laplace3d() {
        int n = 100;
        return Workload.of(
                GROUP,
                "laplace3d",
                Grid.of(n, n, n),
                within(1e-5, FLOAT, 1),
                in -> List.of(in.randomFloats(n * n * n, 0, 1), in.zeros(n * n * n), in.value(n)));
    }

    private static Workload sobel() {
        int width = 1920;
        int height = 1080;
        return Workload.of(
                GROUP,
                "sobel",
                Grid.of(width, height),
                within(1, UCHAR, 1),
                in ->
                        List.of(
                                in.randomWords(width * height / 4),
                                in.zeros(width * height / 4),
                                in.value(width),
                                in.value(height)));
    }

    private static Workload life() {
        int n = 1024;
        return Workload.of(
                GROUP,
                "life",
                Grid.of(n, n),
                within(0, UCHAR, 1),
                in ->
                        List.of(
                                in.randomWords(n * n / 4),
                                in.zeros(n * n / 4),
                                in.value(n),
                                in.value(n)));
    }

    private static Workload transpose() {
        int n = 1024;
        return Workload.of(
                GROUP,
                "transpose",
                Grid.of(n, n).inGroupsOf(16, 16),
                within(0, FLOAT, 1),
                in ->
                        List.of(
                                in.randomFloats(n * n, 0, 1),
                                in.zeros(n * n),
                                in.value(n),
                                in.value(n)));
    }

    private static Workload flip() {
        int n = 1024;
        return Workload.of(
                GROUP,
                "flip",
                Grid.of(n, n),
                within(0, FLOAT, 1),
                in ->
                        List.of(
                                in.randomFloats(n * n, 0, 1),
                                in.zeros(n * n),
                                in.value(n),
                                in.value(n)));
    }

    private static Workload matmul() {
        int n = 400;
        return Workload.of(
                GROUP,
                "matmul",
                Grid.of(n, n),
                within(1e-4, FLOAT, 3),
                in ->
                        List.of(
                                in.value(n),
                                in.randomFloats(n * n, -1, 1),
                                in.randomFloats(n * n, -1, 1),
                                in.zeros(n * n)));
    }

    private static Workload matvec() {
        int n = 2000;
        return Workload.of(
                GROUP,
                "matvec",
                Grid.of(n),
                within(1e-4, FLOAT, 2),
                in ->
                        List.of(
                                in.randomFloats(n * n, -1, 1),
                                in.randomFloats(n, -1, 1),
                                in.zeros(n),
                                in.value(n)));
    }

    private static Workload particles() {
        int n = 1 << 18;
        return Workload.of(
                GROUP,
                "particles",
                Grid.of(n),
                within(1e-5, FLOAT, 2, 3).exceptFor(1e-5),
                in ->
                        List.of(
                                in.randomFloats(4 * n, 0, 1),
                                in.randomFloats(4 * n, -9, 9),
                                in.zeros(4 * n),
                                in.zeros(4 * n),
                                in.value(0.01f)));
    }

    private static Workload blend() {
        int n = 1 << 21;
        return Workload.of(
                GROUP,
                "blend",
                Grid.of(n),
                within(1, UCHAR, 2),
                in -> List.of(in.randomWords(n), in.randomWords(n), in.zeros(n)));
    }

    private static Workload grey() {
        int n = 1 << 22;
        return Workload.of(
                GROUP,
                "grey",
                Grid.of(n),
                within(0, UCHAR, 1),
                in -> List.of(in.randomWords(3 * n / 4), in.zeros(n / 4), in.value(n)));
    }
}
