package dev.quern.bench.speed;

import static dev.quern.abi.ScalarType.FLOAT;
import static dev.quern.bench.speed.Agreement.within;

import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Small launches whose results, not times, are compared: ten of darktable's, and one of our own.
 */
final class AgreementWorkloads {
    private static final String GROUP = "agreement";

    /** The width and height of pictures, which no usual group size divides. */
    private static final int SIDE = 60;

    private static final Grid PIXELS = Grid.of(SIDE, SIDE);

    private AgreementWorkloads() {}

    static List<Workload> all() {
        return List.of(
                filter("basic", "exposure", _ -> List.of(floats(0.1f), floats(1.5f))),
                filter(
                        "extended",
                        "colorcontrast",
                        in -> List.of(floats(1, 200, 300, 1), floats(0, -9, 4, 0), in.value(0))),
                filter("extended", "vibrance", _ -> List.of(floats(0.7f))),
                filter("extended", "splittoning", _ -> scalars(0.1f, 0.5f, 0.2f, 0.5f, 0.7f, 0.4f)),
                filter("extended", "relight", _ -> scalars(0.01f, 0.3f, 1.2f)),
                filter(
                        "denoiseprofile",
                        "denoiseprofile_precondition",
                        _ -> List.of(floats(0.1f, 0.2f, 0.3f, 1), floats(1, 2, 3, 4))),
                darktable(
                        "locallaplacian",
                        "gauss_reduce",
                        Grid.of(SIDE / 2, SIDE / 2),
                        in ->
                                List.of(
                                        in.floatImage(SIDE, "R"),
                                        in.floatImage(SIDE / 2, "R"),
                                        in.value(SIDE / 2),
                                        in.value(SIDE / 2))),
                darktable(
                        "sharpen",
                        "sharpen_hblur",
                        PIXELS.inGroupsOf(20, 1),
                        in ->
                                join(
                                        pictures(in).subList(0, 2),
                                        List.of(
                                                in.randomFloats(7, 0, 1),
                                                in.value(3),
                                                in.value(SIDE),
                                                in.value(SIDE),
                                                in.value(20),
                                                in.localFloats(26)))),
                filter(
                        "extended",
                        "vignette",
                        in ->
                                join(
                                        List.of(
                                                floats(0.03f, 0.03f),
                                                floats(0.9f, 0.9f),
                                                floats(2.5f, 0.4f)),
                                        scalars(0.3f, 0.8f, -0.5f, -0.4f, 0.01f),
                                        List.of(in.value(0)))),
                darktable(
                        "gaussian",
                        "gaussian_column_4c",
                        Grid.of(SIDE),
                        in ->
                                join(
                                        List.of(
                                                in.randomFloats(4 * SIDE * SIDE, 0, 1),
                                                in.zeros(4 * SIDE * SIDE),
                                                in.value(SIDE),
                                                in.value(SIDE)),
                                        scalars(0.3f, 0.1f, 0.2f, -0.1f, -0.6f, 0.1f, 0.8f, 0.2f),
                                        List.of(
                                                floats(0.9f, 0.9f, 1, 1),
                                                floats(0.1f, 0, 0.1f, 0)))),
                Workload.of(
                        GROUP,
                        "out_of_line",
                        Grid.of(256).inGroupsOf(32),
                        within(1e-5, FLOAT, 3),
                        in ->
                                List.of(
                                        in.randomFloats(264, 0, 0.99f),
                                        in.randomFloats(264, 0, 0.99f),
                                        in.randomFloats(8, 0, 1),
                                        in.zeros(256))));
    }

    /**
     * A kernel that takes a picture, its result, the width and the height, and then its settings.
     */
    private static Workload filter(
            String file, String kernel, Function<Inputs, List<Argument>> settings) {
        return darktable(file, kernel, PIXELS, in -> join(pictures(in), settings.apply(in)));
    }

    private static Workload darktable(
            String file, String kernel, Grid grid, Function<Inputs, List<Argument>> arguments) {
        return Workload.of(GROUP, kernel, grid, within(1e-5, FLOAT, 1), arguments)
                .from(List.of(Workload.DARKTABLE + file + ".cl"), kernel);
    }

    private static List<Argument> pictures(Inputs in) {
        return List.of(
                in.floatImage(SIDE, "RGBA"),
                in.blankFloatImage(SIDE),
                in.value(SIDE),
                in.value(SIDE));
    }

    private static Argument floats(float... lanes) {
        return new Argument.Value(MemorySegment.ofArray(lanes));
    }

    private static List<Argument> scalars(float... values) {
        return IntStream.range(0, values.length).mapToObj(i -> floats(values[i])).toList();
    }

    @SafeVarargs
    private static List<Argument> join(List<Argument>... parts) {
        var all = new ArrayList<Argument>();
        for (List<Argument> part : parts) all.addAll(part);
        return all;
    }
}
