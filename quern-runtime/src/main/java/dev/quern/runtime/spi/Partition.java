package dev.quern.runtime.spi;

/** Some of a device's compute units. A launch that names it uses no more than those. */
public interface Partition {
    /** Called after its last launch has ended. */
    void close();
}
