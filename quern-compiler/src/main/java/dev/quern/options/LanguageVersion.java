package dev.quern.options;

/** The version of OpenCL C that {@code -cl-std} asks for. */
public enum LanguageVersion {
    CL1_0(100),
    CL1_1(110),
    CL1_2(120),
    CL2_0(200),
    CL3_0(300),
    /** No {@code -cl-std}: version 3.0, which also accepts whatever 1.2 does. */
    DEFAULT(300);

    private final int number;

    LanguageVersion(int number) {
        this.number = number;
    }

    /** The value of {@code __OPENCL_C_VERSION__}. */
    public int number() {
        return number;
    }
}
