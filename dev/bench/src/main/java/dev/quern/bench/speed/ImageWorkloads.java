package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.abi.ScalarType.UCHAR;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Grid;

import java.util.List;

/** Kernels that read and write images. */
final class ImageWorkloads {
    static final String GROUP = "images";

    /** The width and height of pictures. */
    private static final int SIDE = 1024;

    private ImageWorkloads() {}

    static List<Workload> all() {
        return List.of(blur(), turn(), velvia(), wavelet(), demosaic());
    }

    private static Workload blur() {
        return Workload.of(
                GROUP,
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
                GROUP,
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
                        GROUP,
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
                .from(List.of(Workload.DARKTABLE + "extended.cl"), "velvia");
    }

    /** Its weights come from {@code native_exp}, whose accuracy is each implementation's choice. */
    private static Workload wavelet() {
        return Workload.of(
                        GROUP,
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
                .from(List.of(Workload.DARKTABLE + "atrous.cl"), "eaw_decompose");
    }

    private static Workload demosaic() {
        int bayerPattern = 0x94949494;
        return Workload.of(
                        GROUP,
                        "demosaic",
                        Grid.of(SIDE, SIDE).inGroupsOf(16, 16),
                        within(1e-5, FLOAT, 1).exceptFor(1e-5),
                        in ->
                                List.of(
                                        in.floatImage(SIDE, "RGBA"),
                                        in.blankFloatImage(SIDE),
                                        in.value(SIDE),
                                        in.value(SIDE),
                                        in.value(bayerPattern),
                                        in.localFloats(4 * 18 * 18)))
                .from(List.of(Workload.DARKTABLE + "demosaic_ppg.cl"), "ppg_demosaic_redblue");
    }
}
