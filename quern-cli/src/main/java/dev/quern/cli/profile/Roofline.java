package dev.quern.cli.profile;

import dev.quern.back.simd.plan.Arithmetic;
import dev.quern.cpu.Profiler;
import dev.quern.cpu.profile.Work;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a launch reached, against what the machine can do.
 *
 * @param seconds the time of the launch
 * @param footprint the bytes of its data
 * @param arithmetic a rate for each kind that it has
 */
public record Roofline(
        double seconds, long footprint, Rate bandwidth, Map<Arithmetic, Rate> arithmetic) {
    /** A kernel that needs this share of a peak gains little but by needing less. */
    private static final double LIMITING_SHARE = 0.5;

    /** Starting and ending a launch takes a good part of this. */
    private static final double SHORT_SECONDS = 20e-6;

    /** What holds a kernel back. */
    enum Limit {
        BANDWIDTH,
        ARITHMETIC,
        NEITHER
    }

    /**
     * Bytes or operations.
     *
     * @param count how many a launch has
     * @param reached how many a second; so is the peak
     */
    record Rate(String name, String unit, long count, double reached, double peak) {
        double share() {
            return count == 0 ? 0 : reached / peak;
        }

        /** A figure in this rate's unit. */
        String format(double perSecond) {
            return Figures.of(perSecond / 1e9) + " " + unit;
        }

        Map<String, Object> toJson() {
            var fields = new LinkedHashMap<String, Object>();
            fields.put("count", count);
            fields.put("per_second", reached);
            fields.put("peak_per_second", peak);
            return fields;
        }
    }

    /** Measures the machine, for the work of a launch that took so long. */
    public static Roofline measure(Profiler profiler, double seconds) {
        Work work = profiler.work();
        try (var peaks = new Peaks(profiler)) {
            var arithmetic = new EnumMap<Arithmetic, Rate>(Arithmetic.class);
            work.operations()
                    .forEach((kind, count) -> {
                        String name = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
                        String unit = kind == Arithmetic.INTEGER ? "Gop/s" : "GFLOP/s";
                        arithmetic.put(
                                kind,
                                new Rate(
                                        name,
                                        unit,
                                        count,
                                        count / seconds,
                                        peaks.arithmetic(kind)));
                    });
            long bytes = work.traffic();
            var bandwidth =
                    new Rate(
                            "bandwidth",
                            "GB/s",
                            bytes,
                            bytes / seconds,
                            bytes == 0 ? 0 : peaks.bandwidth(work));
            return new Roofline(seconds, work.footprint(), bandwidth, arithmetic);
        }
    }

    /**
     * All kinds of arithmetic as one. The peak is for this mix: the kinds take turns, except that
     * the divider works beside the other units.
     */
    Rate allArithmetic() {
        long count = arithmetic.values().stream().mapToLong(Rate::count).sum();
        double least = Math.max(leastSeconds(true), leastSeconds(false));
        return new Rate(
                "arithmetic", "Gop/s", count, count / seconds, count == 0 ? 0 : count / least);
    }

    private double leastSeconds(boolean ofDivisions) {
        return arithmetic.entrySet().stream()
                .filter(each -> each.getKey().isDivision() == ofDivisions)
                .mapToDouble(each -> each.getValue().count() / each.getValue().peak())
                .sum();
    }

    /** The rows of a table. The kinds of arithmetic come last. */
    List<Rate> rates() {
        var rates = new ArrayList<>(List.of(bandwidth, allArithmetic()));
        rates.addAll(arithmetic.values());
        return rates;
    }

    Limit limit() {
        double computing = allArithmetic().share();
        if (Math.max(bandwidth.share(), computing) < LIMITING_SHARE) return Limit.NEITHER;
        return bandwidth.share() > computing ? Limit.BANDWIDTH : Limit.ARITHMETIC;
    }

    /** The limit, as a sentence. */
    String verdict() {
        return switch (limit()) {
            case BANDWIDTH -> "Memory bandwidth limits this kernel.";
            case ARITHMETIC -> "Arithmetic limits this kernel.";
            case NEITHER -> "Neither bandwidth nor arithmetic limits this kernel.";
        };
    }

    String advice() {
        return switch (limit()) {
            case BANDWIDTH -> "Move fewer bytes, or do more with each.";
            case ARITHMETIC -> "Do fewer or cheaper operations in the hottest lines.";
            case NEITHER ->
                    seconds < SHORT_SECONDS
                            ? "The launch is so short that starting it takes much of the time."
                            : "Look in the hottest lines for gathers, atomics, data that is read many times, or results that wait for each other.";
        };
    }

    /** What the peak bandwidth was measured on. */
    String dataNote() {
        return "The peak bandwidth is for data of this launch's size, "
                + Figures.bytes(footprint)
                + ".";
    }

    Map<String, Object> toJson() {
        var kinds = new LinkedHashMap<String, Object>();
        for (Rate rate : arithmetic.values())
            kinds.put(rate.name().replace(' ', '_'), rate.toJson());
        var fields = new LinkedHashMap<String, Object>();
        fields.put("limit", limit().name().toLowerCase(Locale.ROOT));
        fields.put("data_bytes", footprint);
        fields.put("bandwidth", bandwidth.toJson());
        fields.put("arithmetic", allArithmetic().toJson());
        fields.put("operations", kinds);
        return fields;
    }
}
