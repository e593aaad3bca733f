package dev.quern.runtime.spi;

import dev.quern.options.Features;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The options after a device's name, as in {@code cpu:threads=2,fma=false}. */
public final class DeviceOptions {
    private final String device;
    private final Map<String, String> values = new LinkedHashMap<>();
    private final Set<String> known = new TreeSet<>();

    /** Parses {@code name=value} pairs separated by commas. */
    public DeviceOptions(String device, String text) {
        this.device = device;
        if (text.isBlank()) return;
        for (String pair : text.split(",", -1)) {
            int equals = pair.indexOf('=');
            if (equals < 0) throw refusal("an option is name=value, not '" + pair + "'");
            values.put(pair.substring(0, equals).strip(), pair.substring(equals + 1).strip());
        }
    }

    /** An option's text, or null if it is not given. */
    public @Nullable String text(String name) {
        known.add(name);
        return values.get(name);
    }

    /** An option that is {@code true} or {@code false}. */
    public boolean flag(String name, boolean otherwise) {
        String text = text(name);
        if (text == null) return otherwise;
        if (text.equals("true") || text.equals("false")) return text.equals("true");
        throw refusal(name + " is true or false, not '" + text + "'");
    }

    /** An option that is a whole number from {@code least} to {@code most}. */
    public int integer(String name, int otherwise, int least, int most) {
        String text = text(name);
        if (text == null) return otherwise;
        long number = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : Long.MIN_VALUE;
        if (number >= least && number <= most) return (int) number;
        throw refusal(name + " is a number from " + least + " to " + most + ", not '" + text + "'");
    }

    /** Takes from {@code all} what {@code double=false} and {@code fma=false} turn off. */
    public Features features(Features all) {
        Features features = flag("double", true) ? all : all.withoutDouble();
        return flag("fma", true) ? features : features.withFusedFma(false);
    }

    /** Refuses any option that the device has not asked for. */
    public void requireAllRead() {
        for (String name : values.keySet()) {
            if (known.contains(name)) continue;
            throw refusal("unknown option '" + name + "'; there is: " + String.join(", ", known));
        }
    }

    /** The error for a wrong option. */
    public CodedException refusal(String problem) {
        return new CodedException(ErrorCode.INVALID_VALUE, "device '" + device + "': " + problem);
    }
}
