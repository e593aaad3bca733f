package dev.quern.cli.accuracy;

import dev.quern.runtime.Device;

import java.util.Locale;

/** The kinds of target for which the library has different code. */
public enum Configuration {
    /** Double and a fused fma, as on current CPUs. */
    FULL(""),
    /** Double, but {@code mad} rounds twice. */
    UNFUSED("fma=false"),
    /** Neither double nor a fused fma. */
    MINIMAL("double=false,fma=false");

    private final String options;

    Configuration(String options) {
        this.options = options;
    }

    /** Half and float take the same paths in the two unfused configurations, but for fma. */
    public boolean covers(Definition definition, Precision precision) {
        return definition.existsIn(precision)
                && switch (this) {
                    case FULL -> true;
                    case UNFUSED ->
                            precision == Precision.DOUBLE || definition.name().equals("fma");
                    case MINIMAL -> precision != Precision.DOUBLE;
                };
    }

    public Device open(String device) {
        if (options.isEmpty()) return Device.open(device);
        return Device.open(device + (device.contains(":") ? "," : ":") + options);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
