package dev.quern.spirv.reflect;

import static dev.quern.spirv.reflect.Field.ACCESS_QUALIFIER;
import static dev.quern.spirv.reflect.Field.ADDRESS_QUALIFIER;
import static dev.quern.spirv.reflect.Field.ARGUMENT_COUNT;
import static dev.quern.spirv.reflect.Field.ARGUMENT_SIZES;
import static dev.quern.spirv.reflect.Field.ATTRIBUTES;
import static dev.quern.spirv.reflect.Field.BINDING;
import static dev.quern.spirv.reflect.Field.BUFFER_SIZE;
import static dev.quern.spirv.reflect.Field.DATA;
import static dev.quern.spirv.reflect.Field.ELEMENT_SIZE;
import static dev.quern.spirv.reflect.Field.FLAGS;
import static dev.quern.spirv.reflect.Field.FORMAT;
import static dev.quern.spirv.reflect.Field.INFO;
import static dev.quern.spirv.reflect.Field.MASK;
import static dev.quern.spirv.reflect.Field.NAME;
import static dev.quern.spirv.reflect.Field.OBJECT;
import static dev.quern.spirv.reflect.Field.OBJECT_OFFSET;
import static dev.quern.spirv.reflect.Field.OFFSET;
import static dev.quern.spirv.reflect.Field.ORDINAL;
import static dev.quern.spirv.reflect.Field.POINTER_OFFSET;
import static dev.quern.spirv.reflect.Field.PRINTF_ID;
import static dev.quern.spirv.reflect.Field.SET;
import static dev.quern.spirv.reflect.Field.SIZE;
import static dev.quern.spirv.reflect.Field.SPEC_ID;
import static dev.quern.spirv.reflect.Field.TYPE_NAME;
import static dev.quern.spirv.reflect.Field.TYPE_QUALIFIER;
import static dev.quern.spirv.reflect.Field.X;
import static dev.quern.spirv.reflect.Field.Y;
import static dev.quern.spirv.reflect.Field.Z;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Locale;

/** The reflection instructions, each with its number and its operands. */
@SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
public enum ReflectionOp {
    KERNEL(1, 3, OBJECT, Field.KERNEL, ARGUMENT_COUNT, FLAGS, ATTRIBUTES),
    ARGUMENT_INFO(2, 4, NAME, TYPE_NAME, ADDRESS_QUALIFIER, ACCESS_QUALIFIER, TYPE_QUALIFIER),
    ARGUMENT_STORAGE_BUFFER(3, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    ARGUMENT_UNIFORM(4, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    ARGUMENT_POD_STORAGE_BUFFER(5, 1, Field.KERNEL, ORDINAL, SET, BINDING, OFFSET, SIZE, INFO),
    ARGUMENT_POD_UNIFORM(6, 1, Field.KERNEL, ORDINAL, SET, BINDING, OFFSET, SIZE, INFO),
    ARGUMENT_POD_PUSH_CONSTANT(7, 1, Field.KERNEL, ORDINAL, OFFSET, SIZE, INFO),
    ARGUMENT_SAMPLED_IMAGE(8, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    ARGUMENT_STORAGE_IMAGE(9, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    ARGUMENT_SAMPLER(10, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    ARGUMENT_WORKGROUP(11, 1, Field.KERNEL, ORDINAL, SPEC_ID, ELEMENT_SIZE, INFO),
    SPEC_CONSTANT_WORKGROUP_SIZE(12, 0, X, Y, Z),
    SPEC_CONSTANT_GLOBAL_OFFSET(13, 0, X, Y, Z),
    SPEC_CONSTANT_WORK_DIM(14, 0, SPEC_ID),
    PUSH_CONSTANT_GLOBAL_OFFSET(15, 0, OFFSET, SIZE),
    PUSH_CONSTANT_ENQUEUED_LOCAL_SIZE(16, 0, OFFSET, SIZE),
    PUSH_CONSTANT_GLOBAL_SIZE(17, 0, OFFSET, SIZE),
    PUSH_CONSTANT_REGION_OFFSET(18, 0, OFFSET, SIZE),
    PUSH_CONSTANT_NUM_WORKGROUPS(19, 0, OFFSET, SIZE),
    PUSH_CONSTANT_REGION_GROUP_OFFSET(20, 0, OFFSET, SIZE),
    CONSTANT_DATA_STORAGE_BUFFER(21, 0, SET, BINDING, DATA),
    CONSTANT_DATA_UNIFORM(22, 0, SET, BINDING, DATA),
    LITERAL_SAMPLER(23, 0, SET, BINDING, MASK),
    PROPERTY_REQUIRED_WORKGROUP_SIZE(24, 0, Field.KERNEL, X, Y, Z),
    SPEC_CONSTANT_SUBGROUP_MAX_SIZE(25, 0, SPEC_ID),
    ARGUMENT_POINTER_PUSH_CONSTANT(26, 1, Field.KERNEL, ORDINAL, OFFSET, SIZE, INFO),
    ARGUMENT_POINTER_UNIFORM(27, 1, Field.KERNEL, ORDINAL, SET, BINDING, OFFSET, SIZE, INFO),
    PROGRAM_SCOPE_VARIABLES_STORAGE_BUFFER(28, 0, SET, BINDING, DATA),
    PROGRAM_SCOPE_VARIABLE_POINTER_RELOCATION(29, 0, OBJECT_OFFSET, POINTER_OFFSET, SIZE),
    IMAGE_CHANNEL_ORDER_PUSH_CONSTANT(30, 0, Field.KERNEL, ORDINAL, OFFSET, SIZE),
    IMAGE_CHANNEL_TYPE_PUSH_CONSTANT(31, 0, Field.KERNEL, ORDINAL, OFFSET, SIZE),
    IMAGE_CHANNEL_ORDER_UNIFORM(32, 0, Field.KERNEL, ORDINAL, SET, BINDING, OFFSET, SIZE),
    IMAGE_CHANNEL_TYPE_UNIFORM(33, 0, Field.KERNEL, ORDINAL, SET, BINDING, OFFSET, SIZE),
    ARGUMENT_STORAGE_TEXEL_BUFFER(34, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    ARGUMENT_UNIFORM_TEXEL_BUFFER(35, 1, Field.KERNEL, ORDINAL, SET, BINDING, INFO),
    CONSTANT_DATA_POINTER_PUSH_CONSTANT(36, 0, OFFSET, SIZE, DATA),
    PROGRAM_SCOPE_VARIABLE_POINTER_PUSH_CONSTANT(37, 0, OFFSET, SIZE, DATA),
    PRINTF_INFO(38, 1, PRINTF_ID, FORMAT, ARGUMENT_SIZES),
    PRINTF_BUFFER_STORAGE_BUFFER(39, 0, SET, BINDING, BUFFER_SIZE),
    PRINTF_BUFFER_POINTER_PUSH_CONSTANT(40, 0, OFFSET, SIZE, BUFFER_SIZE),
    NORMALIZED_SAMPLER_MASK_PUSH_CONSTANT(41, 0, Field.KERNEL, ORDINAL, OFFSET, SIZE),
    WORKGROUP_VARIABLE_SIZE(42, 0, OBJECT, SIZE),

    /**
     * Quern's own: a specialization constant that is 0 if a buffer argument is null, and otherwise
     * 1 more than the ordinal of the first argument with the same buffer.
     */
    BUFFER_IDENTITY(1, 0, Field.KERNEL, ORDINAL, SPEC_ID),
    /** Quern's own: continues the data of the entry before it, which one string could not hold. */
    MORE_DATA(2, 0, DATA);

    private final int number;
    private final int optional;
    private final List<Field> fields;

    ReflectionOp(int number, int optional, Field... fields) {
        this.number = number;
        this.optional = optional;
        this.fields = List.of(fields);
    }

    /** The instruction with this number in clspv's set or in Quern's, or null. */
    static @Nullable ReflectionOp numbered(int number, boolean isQuerns) {
        for (ReflectionOp op : values()) {
            if (op.number == number && op.isQuerns() == isQuerns) return op;
        }
        return null;
    }

    /** The number within its instruction set. */
    public int number() {
        return number;
    }

    /** Whether this is in {@code NonSemantic.Quern.Reflection}, which other hosts skip. */
    public boolean isQuerns() {
        return compareTo(BUFFER_IDENTITY) >= 0;
    }

    /** Whether this says how a kernel's argument is passed. */
    public boolean isArgument() {
        return fields.getLast() == INFO;
    }

    /** The operands, in order. */
    public List<Field> fields() {
        return fields;
    }

    /** How many of the operands must be there. */
    int required() {
        return fields.size() - optional;
    }

    /** The name in reports. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
