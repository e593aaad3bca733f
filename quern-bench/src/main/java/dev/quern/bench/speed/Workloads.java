package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.INT;
import static dev.quern.abi.ScalarType.UCHAR;
import static dev.quern.abi.ScalarType.UINT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** What the benchmark runs. A kernel of our own lies among the resources, as {@code NAME.cl}. */
final class Workloads {
    private static final String CORE = "core";
    private static final String MATH = "math";
    private static final String IMAGES = "images";
    private static final String SILX =
            "python3-silx/usr/lib/python3/dist-packages/silx/resources/opencl/";
    private static final String DARKTABLE = "darktable/usr/share/darktable/kernels/";

    /** The width and height of pictures. */
    private static final int SIDE = 1024;

    private Workloads() {}

    static List<Workload> all() {
        return List.of(
                saxpy(),
                sgemm(),
                reduce(),
                mandelbrot(),
                sha256(),
                convolution(),
                blackScholes(),
                nbody(),
                blur(),
                turn(),
                velvia(),
                wavelet(),
                demosaic());
    }

    private static Workload saxpy() {
        int n = 1 << 23;
        return Workload.of(
                CORE,
                "saxpy",
                Grid.of(n),
                within(1e-6, FLOAT, 2),
                in -> List.of(in.value(0.5f), in.randomFloats(n, 0, 1), in.randomFloats(n, 0, 1)));
    }

    private static Workload sgemm() {
        int n = 512;
        return Workload.of(
                CORE,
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
                CORE,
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
                CORE,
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
                CORE,
                "sha256",
                Grid.of(n),
                within(0, UINT, 1),
                in -> List.of(in.randomWords(16 * n), in.zeros(8 * n)));
    }

    private static Workload convolution() {
        return Workload.of(
                        CORE,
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
                .from(SILX + "convolution.cl", "convol_2D_XY", "-DUSED_CONV_MODE=1");
    }

    private static Workload blackScholes() {
        int n = 1 << 21;
        return Workload.of(
                MATH,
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
                MATH,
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

    private static Workload blur() {
        return Workload.of(
                IMAGES,
                "blur",
                Grid.of(SIDE, SIDE),
                within(1, UCHAR, 1),
                in ->
                        List.of(
                                in.byteImage(SIDE),
                                in.blankByteImage(SIDE),
                                in.gaussian(2),
                                in.value(2)));
    }

    private static Workload turn() {
        return Workload.of(
                IMAGES,
                "turn",
                Grid.of(SIDE, SIDE),
                within(1, UCHAR, 1),
                in ->
                        List.of(
                                in.byteImage(SIDE),
                                in.blankByteImage(SIDE),
                                in.value(0.8660254f),
                                in.value(0.5f)));
    }

    private static Workload velvia() {
        return Workload.of(
                        IMAGES,
                        "velvia",
                        Grid.of(SIDE, SIDE),
                        within(1e-5, FLOAT, 1),
                        in ->
                                List.of(
                                        in.floatImage(SIDE, "RGBA"),
                                        in.blankFloatImage(SIDE),
                                        in.value(SIDE),
                                        in.value(SIDE),
                                        in.value(0.5f),
                                        in.value(0.8f)))
                .from(DARKTABLE + "extended.cl", "velvia");
    }

    /** Its weights come from {@code native_exp}, whose accuracy is each implementation's choice. */
    private static Workload wavelet() {
        return Workload.of(
                        IMAGES,
                        "wavelet",
                        Grid.of(SIDE, SIDE),
                        within(1e-3, FLOAT, 1, 2),
                        in ->
                                List.of(
                                        in.floatImage(SIDE, "RGBA"),
                                        in.blankFloatImage(SIDE),
                                        in.blankFloatImage(SIDE),
                                        in.value(SIDE),
                                        in.value(SIDE),
                                        in.value(1),
                                        in.value(2f),
                                        in.gaussian(2)))
                .from(DARKTABLE + "atrous.cl", "eaw_decompose");
    }

    private static Workload demosaic() {
        int bayerPattern = 0x94949494;
        return Workload.of(
                        IMAGES,
                        "demosaic",
                        Grid.of(SIDE, SIDE).inGroupsOf(16, 16),
                        within(1e-5, FLOAT, 1).exceptFor(1e-5),
                        in ->
                                List.of(
                                        in.floatImage(SIDE, "R"),
                                        in.blankFloatImage(SIDE),
                                        in.value(SIDE),
                                        in.value(SIDE),
                                        in.value(bayerPattern),
                                        in.localFloats(22 * 22)))
                .from(DARKTABLE + "demosaic_ppg.cl", "ppg_demosaic_green");
    }
}
