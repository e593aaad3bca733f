package dev.quern.runtime.spi;

/** Why something failed. Each code maps to one of OpenCL's, and several may share that. */
public enum ErrorCode {
    // The device.
    DEVICE_NOT_FOUND(-1),
    DEVICE_NOT_AVAILABLE(-2),
    ALLOCATION_FAILURE(-4),
    DEVICE_FAILURE(-5),
    INVALID_IMAGE_SIZE(-40),
    NO_SUCH_FEATURE(-59),
    INVALID_BUFFER_SIZE(-61),

    // A launch, as a KernelFault. OpenCL has no finer code than CL_OUT_OF_RESOURCES for most.
    BAD_ACCESS(-5),
    DIVERGENT_BARRIER(-5),
    UNREACHABLE(-5),
    LIMIT(-5),
    UNSUPPORTED(-59),
    BUGS_FOUND(-5),
    TIMEOUT(-5),
    INTERRUPTED(-5),

    // Events.
    DEPENDENCY_FAILED(-14),
    CANCELLED(-5),

    // Programs.
    BUILD_PROGRAM_FAILURE(-11),
    COMPILE_PROGRAM_FAILURE(-15),
    LINK_PROGRAM_FAILURE(-17),
    INVALID_BINARY(-42),
    INVALID_PROGRAM_EXECUTABLE(-45),

    // The call.
    INVALID_VALUE(-30),
    INVALID_DEVICE(-33),
    INVALID_CONTEXT(-34),
    INVALID_HOST_MEMORY(-37),
    INVALID_KERNEL_NAME(-46),
    INVALID_ARG_VALUE(-50),
    INVALID_ARG_SIZE(-51),
    INVALID_KERNEL_ARGS(-52),
    INVALID_WORK_DIMENSION(-53),
    INVALID_WORK_GROUP_SIZE(-54),
    INVALID_GLOBAL_OFFSET(-56),
    INVALID_OPERATION(-59),
    INVALID_GLOBAL_WORK_SIZE(-63),
    INVALID_PIPE_SIZE(-69);

    private final int openCl;

    ErrorCode(int openCl) {
        this.openCl = openCl;
    }

    /** The {@code CL_*} value. */
    public int openCl() {
        return openCl;
    }
}
