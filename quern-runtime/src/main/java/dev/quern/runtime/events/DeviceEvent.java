package dev.quern.runtime.events;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;

import org.jspecify.annotations.Nullable;

import java.util.Objects;

/** What all of Quern's events have. */
@Category("Quern")
abstract class DeviceEvent extends Event implements Activity {
    @Label("Device")
    @Nullable String device;

    @Label("Failure")
    @Description("The message of what it failed with, if it did")
    @Nullable String failure;

    @Override
    public final void finish(@Nullable Throwable thrown) {
        if (thrown != null)
            failure = Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
        commit();
    }
}
