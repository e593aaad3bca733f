/** The cpu device. It has no API of its own: {@code Device.open()} finds it. */
module dev.quern.cpu {
    requires transitive dev.quern.runtime;

    provides dev.quern.source.Disassembler with
            dev.quern.cpu.jit.LlvmDisassembler;
    provides dev.quern.runtime.spi.CpuService with
            dev.quern.cpu.CpuProvider;
}
