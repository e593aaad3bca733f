package dev.quern.runtime;

import static java.lang.invoke.MethodType.methodType;

import dev.quern.abi.ScalarType;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Moves values of one {@link Shape} to and from bytes. A shape becomes one tree of method handles,
 * which the JIT compiles as it would code written for the record: nothing is boxed.
 *
 * <p>A writer takes {@code (byte[] bytes, int at, T value)}, and a reader gives a {@code T} for
 * {@code (byte[] bytes, int at)}.
 */
final class Codec {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    private static final MethodType WRITER =
            methodType(void.class, byte[].class, int.class, Object.class);
    private static final MethodType READER = methodType(Object.class, byte[].class, int.class);

    private final Shape shape;
    private final MethodHandle writer;

    /** Made on first use, since an argument is never read. */
    private volatile @Nullable MethodHandle reader;

    Codec(Shape shape) {
        this.shape = shape;
        try {
            writer = required(shape).asType(WRITER);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("cannot write " + shape.type(), e);
        }
    }

    int size() {
        return shape.size();
    }

    /** Leaves the padding as it is. */
    void write(byte[] bytes, int at, @Nullable Object value) {
        try {
            writer.invokeExact(bytes, at, value);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    Object read(byte[] bytes, int at) {
        try {
            MethodHandle known = reader;
            if (known == null) reader = known = reader(shape).asType(READER);
            return (Object) known.invokeExact(bytes, at);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new UndeclaredThrowableException(e);
        }
    }

    /** A writer that refuses null. */
    private static MethodHandle required(Shape shape) throws ReflectiveOperationException {
        Class<?> type = shape.type();
        if (type.isPrimitive()) return writer(shape);
        MethodHandle check =
                find(Codec.class, "present", Object.class, String.class, Object.class)
                        .bindTo(shape.path());
        return MethodHandles.filterArguments(
                writer(shape), 2, check.asType(methodType(type, type)));
    }

    /** A writer that skips null. */
    private static MethodHandle optional(Shape shape) throws ReflectiveOperationException {
        MethodHandle writer = writer(shape);
        MethodHandle isNull =
                find(Objects.class, "isNull", boolean.class, Object.class)
                        .asType(methodType(boolean.class, shape.type()));
        return MethodHandles.guardWithTest(
                MethodHandles.dropArguments(isNull, 0, byte[].class, int.class),
                MethodHandles.empty(writer.type()),
                writer);
    }

    private static MethodHandle writer(Shape shape) throws ReflectiveOperationException {
        MethodType type = WRITER.changeParameterType(2, shape.type());
        if (shape instanceof Shape.Scalar scalar) {
            MethodHandle store = access(scalar, VarHandle.AccessMode.SET);
            if (isHalf(scalar)) {
                MethodHandle round = find(Float.class, "floatToFloat16", short.class, float.class);
                store = MethodHandles.filterArguments(store, 2, round);
            }
            return MethodHandles.explicitCastArguments(store, type);
        }
        if (shape instanceof Shape.Sequence sequence) {
            MethodHandle each =
                    MethodHandles.collectArguments(
                            required(sequence.element()),
                            2,
                            MethodHandles.arrayElementGetter(shape.type()));
            return Loop.bind("write", WRITER, sequence, each).asType(type);
        }
        var fields = (Shape.Fields) shape;
        var members = new ArrayList<>(fields.members());
        // A union that was read has every member, and those that keep all the bits must win.
        if (fields.isUnion())
            members.sort(Comparator.comparing(member -> !isConverted(member.shape())));
        MethodHandle all = MethodHandles.empty(type);
        for (Shape.Member member : members.reversed()) {
            MethodHandle one =
                    fields.isUnion() ? optional(member.shape()) : required(member.shape());
            MethodHandle getter =
                    LOOKUP.unreflect(opened(member.component().getAccessor(), shape.type()));
            all =
                    MethodHandles.foldArguments(
                            all, MethodHandles.filterArguments(shifted(one, member), 2, getter));
        }
        return all;
    }

    private static MethodHandle reader(Shape shape) throws ReflectiveOperationException {
        MethodType type = READER.changeReturnType(shape.type());
        if (shape instanceof Shape.Scalar scalar) {
            MethodHandle load = access(scalar, VarHandle.AccessMode.GET);
            if (scalar.isConverted()) {
                MethodHandle convert =
                        isHalf(scalar)
                                ? find(Float.class, "float16ToFloat", float.class, short.class)
                                : find(Codec.class, "isSet", boolean.class, byte.class);
                load = MethodHandles.filterReturnValue(load, convert);
            }
            return load.asType(type);
        }
        if (shape instanceof Shape.Sequence sequence) {
            MethodHandle each =
                    MethodHandles.collectArguments(
                            MethodHandles.arrayElementSetter(shape.type()),
                            2,
                            reader(sequence.element()));
            MethodType reordered =
                    methodType(void.class, byte[].class, int.class, shape.type(), int.class);
            each = MethodHandles.permuteArguments(each, reordered, 2, 3, 0, 1);
            return Loop.bind("read", READER, sequence, each).asType(type);
        }
        List<Shape.Member> members = ((Shape.Fields) shape).members();
        var types = new Class<?>[members.size()];
        for (int i = 0; i < types.length; i++) types[i] = members.get(i).shape().type();
        Constructor<?> canonical = shape.type().getDeclaredConstructor(types);
        MethodHandle all = LOOKUP.unreflectConstructor(opened(canonical, shape.type()));
        all = MethodHandles.dropArguments(all, types.length, byte[].class, int.class);
        for (int i = types.length - 1; i >= 0; i--) {
            Shape.Member member = members.get(i);
            all = MethodHandles.foldArguments(all, i, shifted(reader(member.shape()), member));
        }
        return all;
    }

    private static MethodHandle access(Shape.Scalar scalar, VarHandle.AccessMode mode) {
        Class<?> array =
                switch (scalar.stored()) {
                    case BOOL, CHAR, UCHAR -> byte[].class;
                    case SHORT, USHORT, HALF -> short[].class;
                    case INT, UINT -> int[].class;
                    case LONG, ULONG -> long[].class;
                    case FLOAT -> float[].class;
                    case DOUBLE -> double[].class;
                };
        VarHandle view =
                array == byte[].class
                        ? MethodHandles.arrayElementVarHandle(array)
                        : MethodHandles.byteArrayViewVarHandle(array, ByteOrder.LITTLE_ENDIAN);
        return view.toMethodHandle(mode);
    }

    private static boolean isHalf(Shape.Scalar scalar) {
        return scalar.isConverted() && scalar.stored() == ScalarType.HALF;
    }

    private static boolean isConverted(Shape shape) {
        if (shape instanceof Shape.Scalar scalar) return scalar.isConverted();
        if (shape instanceof Shape.Sequence sequence) return isConverted(sequence.element());
        return ((Shape.Fields) shape).members().stream().anyMatch(m -> isConverted(m.shape()));
    }

    private static MethodHandle shifted(MethodHandle access, Shape.Member member)
            throws ReflectiveOperationException {
        MethodHandle sum = find(Integer.class, "sum", int.class, int.class, int.class);
        return MethodHandles.filterArguments(
                access, 1, MethodHandles.insertArguments(sum, 0, member.offset()));
    }

    private static <T extends AccessibleObject> T opened(T member, Class<?> record)
            throws ClassNotFoundException {
        // A generated record opens its package when it is initialised.
        Class.forName(record.getName(), true, record.getClassLoader());
        if (member.trySetAccessible()) return member;
        Module own = Codec.class.getModule();
        throw new ArgumentException(
                "record '%s' is hidden in %s: add 'opens %s%s;' to its module-info.java"
                        .formatted(
                                record.getSimpleName(),
                                record.getModule(),
                                record.getPackageName(),
                                own.isNamed() ? " to " + own.getName() : ""));
    }

    private static MethodHandle find(
            Class<?> owner, String name, Class<?> result, Class<?>... parameters)
            throws ReflectiveOperationException {
        return LOOKUP.findStatic(owner, name, methodType(result, parameters));
    }

    static Object present(String path, @Nullable Object value) {
        if (value == null) throw Shape.fault(path, "is null");
        return value;
    }

    static boolean isSet(byte stored) {
        return stored != 0;
    }

    /**
     * The elements of an array. This is a record because the JIT takes a record's fields for
     * constants, and so inlines {@code each}.
     *
     * @param each moves one element, given {@code (byte[] bytes, int at, Object array, int index)}
     */
    record Loop(MethodHandle each, Class<?> element, int length, int stride, String path) {
        static MethodHandle bind(
                String method, MethodType type, Shape.Sequence sequence, MethodHandle each)
                throws ReflectiveOperationException {
            var loop =
                    new Loop(
                            each.asType(WRITER.appendParameterTypes(int.class)),
                            sequence.element().type(),
                            sequence.length(),
                            sequence.element().size(),
                            sequence.path());
            return LOOKUP.findVirtual(Loop.class, method, type).bindTo(loop);
        }

        void write(byte[] bytes, int at, Object array) throws Throwable {
            int given = Array.getLength(array);
            if (given != length)
                throw Shape.fault(path, "has " + given + " elements, not " + length);
            for (int i = 0; i < length; i++) each.invokeExact(bytes, at + i * stride, array, i);
        }

        Object read(byte[] bytes, int at) throws Throwable {
            Object array = Array.newInstance(element, length);
            for (int i = 0; i < length; i++) each.invokeExact(bytes, at + i * stride, array, i);
            return array;
        }
    }
}
