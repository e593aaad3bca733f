package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.PropertyList;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.PacketPipe;

/** A pipe. */
final class ClPipe extends ClMemory {
    static final int MOST_PACKET_BYTES = 1 << 16;

    private static final long FLAGS = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;

    final PacketPipe core;

    private ClPipe(ClContext context, PacketPipe core, long flags) {
        super(
                context,
                null,
                core.memory(),
                MemoryFlags.of(flags == 0 ? FLAGS : flags),
                0,
                PropertyList.NONE);
        this.core = core;
    }

    static ClPipe of(long handle) {
        if (Handles.find(handle) instanceof ClPipe pipe) return pipe;
        throw Handles.invalid(CL_INVALID_MEM_OBJECT, handle, "pipe");
    }

    static ClPipe create(Call call) {
        ClContext context = ClContext.of(call.word(0));
        long flags = call.word(1);
        if ((flags & ~FLAGS) != 0) throw Refusal.unknown(CL_INVALID_VALUE, "flags", flags);
        require(call.word(4) == 0, CL_INVALID_VALUE, "a pipe has no properties");
        require(
                call.integer(2) <= MOST_PACKET_BYTES,
                CL_INVALID_PIPE_SIZE,
                "the packets are too large");
        return new ClPipe(
                context, new PacketPipe(context.core, call.integer(2), call.integer(3)), flags);
    }

    static void getInfo(Call call) {
        PacketPipe pipe = of(call.word(0)).core;
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_PIPE_PACKET_SIZE -> Answer.ints(pipe.packetSize());
                    case CL_PIPE_MAX_PACKETS -> Answer.ints(pipe.capacity());
                    case CL_PIPE_PROPERTIES -> PropertyList.NONE.answer();
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    @Override
    int type() {
        return CL_MEM_OBJECT_PIPE;
    }
}
