package dev.quern.runtime.events;

import dev.quern.runtime.spi.NdRange;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

import org.jspecify.annotations.Nullable;

@Name("dev.quern.Launch")
@Label("Launch")
@Description("A kernel runs, with any wait for its code")
@StackTrace(false)
final class LaunchEvent extends DeviceEvent {
    @Label("Kernel")
    @Nullable String kernel;

    @Label("Range")
    @Nullable String range;

    @Label("Work-items")
    long workItems;

    static @Nullable Activity start(String device, String kernel, NdRange range) {
        var event = new LaunchEvent();
        if (!event.isEnabled()) return null;
        event.device = device;
        event.kernel = kernel;
        event.range = range.toString();
        event.workItems = range.size();
        event.begin();
        return event;
    }
}
