package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.fuzz.kernel.Layout.Numeric;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What one kernel is made from, and the writers of its parts, which call each other. */
final class Generation {
    /**
     * How many different values a buffer starts with. A prime, so that no stride hides an error.
     */
    private static final int CYCLE = 29;

    private static final Set<Feature> AGAINST_ROWS =
            Set.of(
                    Feature.ATOMICS,
                    Feature.WAITING,
                    Feature.CALLS,
                    Feature.SUB_GROUPS,
                    Feature.PRINTF);

    final Dice dice;
    final Geometry geometry;
    final List<Numeric> palette = new ArrayList<>();

    /** Types, tables and functions, each before its first use. */
    final List<Code> definitions = new ArrayList<>();

    /** The kernel's parameters that every function is given too. */
    final List<Parameter> everywhere = new ArrayList<>();

    final Indices indices = new Indices(this);
    final Places places = new Places(this);
    final Expressions expressions = new Expressions(this);
    final Statements statements = new Statements(this);
    final Variables variables = new Variables(this);
    final Buffers buffers = new Buffers(this);
    final Images images = new Images(this);
    final Waits waits = new Waits(this);
    final Halves halves = new Halves(this);
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);

    Generation(long seed) {
        dice = new Dice(seed);
        for (Feature feature : Feature.values()) {
            if (dice.percent(feature.percent)) features.add(feature);
        }
        // Lanes take turns only in a kernel that has both.
        if (has(Feature.WAITING) && dice.percent(50))
            features.addAll(Set.of(Feature.BARRIERS, Feature.SUB_GROUPS));
        if (!has(Feature.BARRIERS)) features.remove(Feature.SUB_GROUPS);
        if (has(Feature.ROWS)) features.removeAll(AGAINST_ROWS);
        geometry =
                new Geometry(dice, has(Feature.GROUPS) || has(Feature.BARRIERS), has(Feature.ROWS));
        palette.add(new Numeric(dice.percent(50) ? ScalarType.INT : ScalarType.UINT, 1));
        for (int i = dice.between(1, 2); i > 0; i--) palette.add(drawType());
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    Numeric type() {
        return dice.among(palette);
    }

    private Numeric drawType() {
        ScalarType scalar = dice.among(Numeric.INTEGERS);
        if (has(Feature.FLOATS) && dice.percent(70)) {
            scalar =
                    dice.among(
                            List.of(
                                    ScalarType.FLOAT,
                                    ScalarType.FLOAT,
                                    ScalarType.DOUBLE,
                                    ScalarType.HALF));
        }
        boolean vector = has(Feature.VECTORS) && dice.percent(70);
        int lanes = dice.percent(12) ? dice.among(8, 8, 16) : dice.among(2, 2, 3, 4, 4);
        return new Numeric(scalar, vector ? lanes : 1);
    }

    Parameter.Data data(ScalarType type, int count) {
        return new Parameter.Data(
                type, count, Stream.generate(() -> number(type)).limit(CYCLE).toList());
    }

    /** A value for that type, often a small one or one at the edge of a narrower type. */
    long number(ScalarType type) {
        if (type.isFloat()) return dice.between(-Floats.LIMIT, Floats.LIMIT) >> dice.among(0, 4, 8);
        long edge = 1L << dice.among(7, 8, 15, 16, 31, 32, 63);
        return switch (dice.below(6)) {
            case 0 -> dice.between(-3, 3);
            case 1 -> dice.below(70);
            case 2 -> (dice.percent(70) ? edge : -edge) + dice.between(-2, 1);
            case 3 -> dice.bits() >> dice.below(64);
            default -> dice.bits();
        };
    }
}
