package dev.quern.runtime;

import dev.quern.abi.DataLayout;
import dev.quern.abi.ScalarType;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A record or a kind of number, and the layouts that it has been found to fit. */
final class Elements {
    private static final ClassValue<Elements> RECORDS =
            new ClassValue<>() {
                @Override
                protected Elements computeValue(Class<?> type) {
                    return new Elements(type);
                }
            };

    static final Elements FLOATS = new Elements(Float.class);
    static final Elements DOUBLES = new Elements(Double.class);

    /** A class value on one of the JDK's classes would keep Quern's class loader for ever. */
    private static final List<Elements> NUMBERS =
            List.of(
                    FLOATS,
                    DOUBLES,
                    new Elements(Integer.class),
                    new Elements(Long.class),
                    new Elements(Short.class),
                    new Elements(Byte.class));

    private record Match(DataLayout layout, Codec codec) {}

    private final Class<?> type;
    private final @Nullable ScalarType scalar;
    private final Map<DataLayout, Codec> arguments = new ConcurrentHashMap<>();
    private final Set<DataLayout> pointees = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Shape own;
    private volatile @Nullable Codec ownCodec;

    // Hashing a layout would take much of a launch's time.
    private volatile @Nullable Match lastArgument;
    private volatile @Nullable DataLayout lastPointee;

    private Elements(Class<?> type) {
        this.type = type;
        scalar = RecordLayout.scalarOf(type);
    }

    static Elements of(Class<?> type) {
        for (Elements number : NUMBERS) {
            if (number.type == type) return number;
        }
        return RECORDS.get(type);
    }

    /** The bytes from one element of a buffer to the next. */
    int size() {
        return scalar != null ? scalar.size() : own().size();
    }

    /** For the elements of a buffer. */
    Codec codec() {
        Codec known = ownCodec;
        if (known == null) ownCodec = known = new Codec(own());
        return known;
    }

    private Shape own() {
        Shape known = own;
        if (known != null) return known;
        known = Shape.of(type, RecordLayout.of(type));
        if (known.size() == 0) throw Shape.fault(known.path(), "is empty");
        own = known;
        return known;
    }

    /** For an argument, in the layout of its parameter. */
    Codec codec(DataLayout layout) {
        Match last = lastArgument;
        if (last != null && last.layout() == layout) return last.codec();
        Codec codec = arguments.get(layout);
        if (codec == null) {
            codec = new Codec(Shape.of(type, layout));
            arguments.put(layout, codec);
        }
        lastArgument = new Match(layout, codec);
        return codec;
    }

    /**
     * Refuses a pointer through which a kernel would almost surely misread a buffer of these.
     * Integers often carry the bits of something else, so only floating point and records are held
     * to their type.
     */
    void requireFits(DataLayout pointee) {
        if (scalar != null) {
            if (!scalar.isFloat() || mayRead(pointee, scalar)) return;
            throw new ArgumentException("the buffer holds " + scalar.keyword() + "s");
        }
        if (pointee == lastPointee) return;
        if (!pointees.contains(pointee)) {
            requireRecordFits(pointee);
            pointees.add(pointee);
        }
        lastPointee = pointee;
    }

    /** False if the layout has only floating point, and none of this width. */
    private static boolean mayRead(DataLayout layout, ScalarType real) {
        if (layout instanceof DataLayout.Numeric numeric)
            return numeric.scalar() == real || !numeric.scalar().isFloat();
        if (layout instanceof DataLayout.Array array) return mayRead(array.element(), real);
        if (!(layout instanceof DataLayout.Struct struct)) return true;
        for (DataLayout.Field field : struct.fields()) {
            if (mayRead(field.layout(), real)) return true;
        }
        return struct.fields().isEmpty();
    }

    private void requireRecordFits(DataLayout pointee) {
        if (pointee instanceof DataLayout.Opaque) return;
        if (pointee instanceof DataLayout.Array array) {
            requireRecordFits(array.element());
        } else if (pointee instanceof DataLayout.Numeric(ScalarType wanted, int lanes)
                && (lanes == 1 || size() % pointee.size() == 0)) {
            if (wanted.size() > 1) requireOnly(own(), wanted);
        } else {
            Shape kernels = Shape.of(type, pointee);
            own().requireSameAs(kernels);
            own().requireSizeOf(kernels);
        }
    }

    /** A record of floats may be read as {@code float *}, or as whole vectors. */
    private static void requireOnly(Shape shape, ScalarType wanted) {
        if (shape instanceof Shape.Scalar one) {
            var number = new DataLayout.Numeric(wanted, 1);
            one.requireSameAs(Shape.of(one.type(), number, one.path()));
        } else if (shape instanceof Shape.Sequence sequence) {
            requireOnly(sequence.element(), wanted);
        } else {
            for (Shape.Member member : ((Shape.Fields) shape).members())
                requireOnly(member.shape(), wanted);
        }
    }
}
