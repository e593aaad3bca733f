package dev.quern.runtime.events;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

import org.jspecify.annotations.Nullable;

@Name("dev.quern.Compilation")
@Label("Compilation")
@Description("A kernel's code is made, or read from the cache")
@StackTrace(false)
final class CompilationEvent extends DeviceEvent {
    @Label("Kernel")
    @Nullable String kernel;

    @Label("Stage")
    @Description("analysis, preparation or code")
    @Nullable String stage;

    static @Nullable Activity start(String device, String kernel, String stage) {
        var event = new CompilationEvent();
        if (!event.isEnabled()) return null;
        event.device = device;
        event.kernel = kernel;
        event.stage = stage;
        event.begin();
        return event;
    }
}
