package dev.quern.abi;

/** How each channel of a texel is stored. The names are OpenCL's. */
public enum ChannelType {
    SNORM_INT8(0x10D0, ScalarType.CHAR),
    SNORM_INT16(0x10D1, ScalarType.SHORT),
    UNORM_INT8(0x10D2, ScalarType.UCHAR),
    UNORM_INT16(0x10D3, ScalarType.USHORT),
    SIGNED_INT8(0x10D7, ScalarType.CHAR),
    SIGNED_INT16(0x10D8, ScalarType.SHORT),
    SIGNED_INT32(0x10D9, ScalarType.INT),
    UNSIGNED_INT8(0x10DA, ScalarType.UCHAR),
    UNSIGNED_INT16(0x10DB, ScalarType.USHORT),
    UNSIGNED_INT32(0x10DC, ScalarType.UINT),
    HALF_FLOAT(0x10DD, ScalarType.HALF),
    FLOAT(0x10DE, ScalarType.FLOAT);

    private final int code;
    private final ScalarType storage;

    ChannelType(int code, ScalarType storage) {
        this.code = code;
        this.storage = storage;
    }

    /** The value of OpenCL's constant. */
    public int code() {
        return code;
    }

    /** The type of a channel in memory. */
    public ScalarType storage() {
        return storage;
    }

    /** The size of a channel in bytes. */
    public int size() {
        return storage.size();
    }

    /** Whether the stored integers stand for 0 to 1, or for -1 to 1 if they are signed. */
    public boolean isNormalized() {
        return this == SNORM_INT8
                || this == SNORM_INT16
                || this == UNORM_INT8
                || this == UNORM_INT16;
    }

    /** Whether kernels see integers, through {@code read_imagei} or {@code read_imageui}. */
    public boolean isInteger() {
        return !isNormalized() && !storage.isFloat();
    }

    /** The type that kernels see: {@code FLOAT}, {@code INT} or {@code UINT}. */
    public ScalarType sampledType() {
        if (!isInteger()) return ScalarType.FLOAT;
        return storage.isSigned() ? ScalarType.INT : ScalarType.UINT;
    }
}
