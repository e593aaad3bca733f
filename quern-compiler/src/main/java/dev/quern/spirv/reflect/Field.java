package dev.quern.spirv.reflect;

import java.util.Locale;

/** An operand of a reflection instruction. */
public enum Field {
    // Texts.
    KERNEL,
    NAME,
    TYPE_NAME,
    ATTRIBUTES,
    FORMAT,
    /** Bytes in hexadecimal, lowest address first. */
    DATA,

    // Unsigned 32-bit numbers.
    ARGUMENT_COUNT,
    FLAGS,
    ADDRESS_QUALIFIER,
    ACCESS_QUALIFIER,
    TYPE_QUALIFIER,
    ORDINAL,
    SET,
    BINDING,
    OFFSET,
    SIZE,
    SPEC_ID,
    ELEMENT_SIZE,
    X,
    Y,
    Z,
    /** A sampler in the SPIR encoding. */
    MASK,
    OBJECT_OFFSET,
    POINTER_OFFSET,
    PRINTF_ID,
    BUFFER_SIZE,

    /** A function or variable, which means nothing to a host. */
    OBJECT,
    /** An ArgumentInfo instruction, whose fields the entry takes for its own. */
    INFO,
    /** Any number of sizes. */
    ARGUMENT_SIZES;

    boolean isText() {
        return compareTo(DATA) <= 0;
    }

    /** The name in reports. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
