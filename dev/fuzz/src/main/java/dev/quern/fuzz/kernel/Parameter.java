package dev.quern.fuzz.kernel;

import dev.quern.abi.ScalarType;
import dev.quern.cli.host.Argument;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A kernel parameter and what it is given: {@code count} scalars that cycle through {@code values}.
 *
 * @param memory the name of its data, which two parameters share if they are one buffer
 */
record Parameter(
        String name,
        String declaration,
        Kind kind,
        String memory,
        ScalarType scalar,
        int count,
        List<Long> values) {
    enum Kind {
        VALUE,
        INPUT,
        OUTPUT,
        LOCAL
    }

    Argument argument() {
        if (kind == Kind.LOCAL) return new Argument.Unbacked((long) count * scalar.size());
        var bytes = ByteBuffer.allocate(count * scalar.size()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < count; i++) put(bytes, values.get(i % values.size()));
        MemorySegment data = MemorySegment.ofArray(bytes.array());
        return kind == Kind.VALUE ? new Argument.Value(data) : new Argument.Buffer(data);
    }

    private void put(ByteBuffer bytes, long value) {
        switch (scalar) {
            case FLOAT -> bytes.putFloat((float) value);
            case DOUBLE -> bytes.putDouble((double) value);
            default -> {
                for (int i = 0; i < scalar.size(); i++) bytes.put((byte) (value >> (8 * i)));
            }
        }
    }

    /** The numbers in a buffer of this kind, as a test file spells them. -0 reads as 0. */
    List<String> read(MemorySegment data) {
        ByteBuffer bytes = data.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        var numbers = new String[count];
        for (int i = 0; i < count; i++) {
            numbers[i] =
                    switch (scalar) {
                        case FLOAT -> Float.toString(bytes.getFloat() + 0f);
                        case DOUBLE -> Double.toString(bytes.getDouble() + 0d);
                        case CHAR, UCHAR -> spell(scalar, bytes.get());
                        case SHORT, USHORT -> spell(scalar, bytes.getShort());
                        case INT, UINT -> spell(scalar, bytes.getInt());
                        default -> spell(scalar, bytes.getLong());
                    };
        }
        return List.of(numbers);
    }

    /** The low bits of a value as a number of that type. */
    static String spell(ScalarType type, long value) {
        int spare = 64 - 8 * type.size();
        return type.isSigned() || type.isFloat()
                ? Long.toString(value << spare >> spare)
                : Long.toUnsignedString(value << spare >>> spare);
    }

    String bufferType() {
        return "buffer " + scalar.keyword() + "[" + count + "]";
    }

    /** What follows the index in its {@code arg_in} line. */
    String description() {
        String numbers =
                values.stream()
                        .limit(count)
                        .map(value -> spell(scalar, value))
                        .collect(Collectors.joining(" "));
        return switch (kind) {
            case VALUE -> new Layout.Numeric(scalar, count) + " " + numbers;
            case LOCAL -> bufferType() + " NULL";
            case INPUT, OUTPUT -> bufferType() + " repeat " + numbers;
        };
    }
}
