package dev.quern.driver.api;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.HostStreams;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.KernelFault;

import java.io.PrintWriter;
import java.io.StringWriter;

/** Turns whatever ended a call into its status, and tells those who want to know why. */
final class Failures {
    private Failures() {}

    static int explain(EntryPoint function, Call call, Throwable failure) {
        int status = status(failure);
        try {
            boolean isExpected = failure instanceof Refusal || failure instanceof CodedException;
            String message =
                    function
                            + " gives "
                            + status
                            + ": "
                            + (isExpected ? failure.getMessage() : trace(failure));
            // No program can make sense of a kernel that the device cannot run, or of a bug of
            // ours.
            boolean isUnsupported =
                    failure instanceof KernelFault fault && fault.code() == ErrorCode.UNSUPPORTED;
            if (Settings.EXPLAIN || isUnsupported || !isExpected) HostStreams.say(message);
            ClObject subject = Handles.find(call.word(0));
            ClContext context = subject == null ? null : subject.context();
            if (context != null) context.reporter.notifyHost(message);
        } catch (RuntimeException | Error _) {
            // Memory or stack has run out, and the status must still reach the host.
        }
        return status;
    }

    private static int status(Throwable failure) {
        if (failure instanceof Refusal refusal) return refusal.status();
        if (failure instanceof CodedException coded) return coded.code().openCl();
        return failure instanceof OutOfMemoryError ? CL_OUT_OF_HOST_MEMORY : CL_OUT_OF_RESOURCES;
    }

    private static String trace(Throwable failure) {
        var text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString().strip();
    }
}
