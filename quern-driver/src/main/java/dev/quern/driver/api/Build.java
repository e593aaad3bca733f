package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.source.Diagnostic;

import org.jspecify.annotations.Nullable;

/**
 * What a program has for one device.
 *
 * @param status a {@code cl_build_status}
 * @param program the binary on the device, once an executable has been built
 */
record Build(
        int status,
        String options,
        String log,
        @Nullable Binary binary,
        @Nullable DeviceProgram program) {
    static final Build NONE = new Build(CL_BUILD_NONE, "", "", null, null);

    /** A binary from the host, which has yet to be built. */
    static Build of(Binary binary) {
        return new Build(CL_BUILD_NONE, "", "", binary, null);
    }

    static Build succeeded(String options, Binary binary, @Nullable DeviceProgram program) {
        var log = new StringBuilder();
        for (Diagnostic warning : binary.warnings()) log.append(warning.render());
        return new Build(CL_BUILD_SUCCESS, options, log.toString(), binary, program);
    }

    /** A build that is under way or has failed. A binary from the host outlasts both. */
    static Build unfinished(int status, String options, String log, @Nullable Binary given) {
        return new Build(status, options, log, given, null);
    }

    int binaryType() {
        if (binary == null) return CL_PROGRAM_BINARY_TYPE_NONE;
        return switch (binary.kind()) {
            case OBJECT -> CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
            case LIBRARY -> CL_PROGRAM_BINARY_TYPE_LIBRARY;
            case EXECUTABLE -> CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
        };
    }

    byte[] bytes() {
        return binary == null ? new byte[0] : binary.save();
    }
}
