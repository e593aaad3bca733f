package dev.quern.cli.accuracy;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;
import dev.quern.runtime.Range;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A kernel on a device that calls one builtin in one precision. */
public final class Probe implements AutoCloseable {
    private static final int BATCH = 1 << 16;

    private final Device device;
    private final Definition definition;
    private final Precision precision;
    private final Program program;

    public Probe(Device device, Definition definition, Precision precision) {
        this.device = device;
        this.definition = definition;
        this.precision = precision;
        this.program = device.build(definition.signature().kernel(definition.name(), precision));
    }

    /** Measures on the edge values and on a seeded sample. */
    public Measurement sample(int count, long seed) {
        var sampler = new Sampler(definition, precision, seed);
        var measurement = newMeasurement();
        measure(sampler.edges(), measurement);
        for (int left = count; left > 0; left -= BATCH) {
            measure(sampler.sample(Math.min(left, BATCH)), measurement);
        }
        return measurement;
    }

    /** Measures a function of one half or one float on every encoding. */
    public Measurement sweep() {
        var measurement = newMeasurement();
        for (long first = 0; first < 1L << precision.bits; first += BATCH) {
            LongStream encodings = LongStream.range(first, first + BATCH);
            if (precision == Precision.FLOAT && definition.signature() == Signature.UNARY)
                encodings = suspects(first, measurement);
            measure(
                    encodings.mapToObj(e -> Arguments.of(precision, precision.decode(e))).toList(),
                    measurement);
        }
        return measurement;
    }

    /** The floats of a batch that may raise the worst error. Judging all would take an hour. */
    private LongStream suspects(long first, Measurement measurement) {
        var encodings = new int[BATCH];
        Arrays.setAll(encodings, i -> (int) first + i);
        try (Buffer x = device.buffer(encodings);
                Buffer y = device.allocate(BATCH * size(false))) {
            program.kernel("probe").run(Range.of(BATCH), x, x, x, y, y);
            float[] results = y.toFloatArray();
            return IntStream.range(0, BATCH)
                    .parallel()
                    .filter(i ->
                            measurement.mayBeWorse(Float.intBitsToFloat(encodings[i]), results[i]))
                    .mapToLong(i -> first + i);
        }
    }

    private void measure(List<Arguments> calls, Measurement measurement) {
        if (!calls.isEmpty()) measurement.add(calls, run(calls));
    }

    private Measurement newMeasurement() {
        boolean flushes = precision != Precision.DOUBLE && !device.info().features().subnormals();
        return new Measurement(definition, precision, flushes);
    }

    Results run(List<Arguments> calls) {
        Signature signature = definition.signature();
        boolean givesInt = signature == Signature.GIVES_INT;
        Kernel kernel = program.kernel("probe");
        try (Buffer x = upload(calls, Arguments::x, false);
                Buffer y = upload(calls, Arguments::y, signature == Signature.TAKES_INT);
                Buffer z = upload(calls, Arguments::z, false);
                Buffer first = device.allocate(calls.size() * size(givesInt));
                Buffer second = device.allocate(calls.size() * size(signature.storesInt()))) {
            kernel.run(Range.of(calls.size()), x, y, z, first, second);
            return new Results(download(first, givesInt), download(second, signature.storesInt()));
        }
    }

    private long size(boolean integer) {
        return integer ? Integer.BYTES : precision.bits / Byte.SIZE;
    }

    private Buffer upload(
            List<Arguments> calls, ToDoubleFunction<Arguments> part, boolean integer) {
        DoubleStream values = calls.stream().mapToDouble(part);
        if (integer) return device.buffer(values.mapToInt(v -> (int) v).toArray());
        long[] encodings = values.mapToLong(precision::encode).toArray();
        return switch (precision) {
            case DOUBLE -> device.buffer(encodings);
            case FLOAT -> device.buffer(LongStream.of(encodings).mapToInt(e -> (int) e).toArray());
            case HALF -> {
                var halves = new short[encodings.length];
                for (int i = 0; i < halves.length; i++) halves[i] = (short) encodings[i];
                yield device.buffer(halves);
            }
        };
    }

    private DoubleBuffer download(Buffer buffer, boolean integer) {
        DoubleStream values =
                integer
                        ? IntStream.of(buffer.toIntArray()).asDoubleStream()
                        : encodings(buffer).mapToDouble(precision::decode);
        return DoubleBuffer.wrap(values.toArray());
    }

    private LongStream encodings(Buffer buffer) {
        return switch (precision) {
            case DOUBLE -> LongStream.of(buffer.toLongArray());
            case FLOAT -> IntStream.of(buffer.toIntArray()).asLongStream();
            case HALF -> {
                short[] halves = buffer.toShortArray();
                yield IntStream.range(0, halves.length).mapToLong(i -> halves[i]);
            }
        };
    }

    @Override
    public void close() {
        program.close();
    }
}
