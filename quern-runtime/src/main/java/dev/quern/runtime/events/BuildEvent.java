package dev.quern.runtime.events;

import dev.quern.source.Source;

import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;

import org.jspecify.annotations.Nullable;

import java.util.List;

@Name("dev.quern.Build")
@Label("Build")
@Description("A program is parsed, checked and given to a device")
final class BuildEvent extends DeviceEvent {
    @Label("Sources")
    @Nullable String sources;

    static @Nullable Activity start(String device, List<Source> sources) {
        var event = new BuildEvent();
        if (!event.isEnabled()) return null;
        event.device = device;
        event.sources = String.join(", ", sources.stream().map(Source::name).toList());
        event.begin();
        return event;
    }
}
