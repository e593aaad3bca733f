package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL10GL.CL_INVALID_MIP_LEVEL;
import static org.lwjgl.opencl.CL30.*;

import dev.quern.abi.Access;
import dev.quern.abi.ChannelOrder;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Command;
import dev.quern.runtime.core.Mapping;
import dev.quern.runtime.core.Migration;
import dev.quern.runtime.core.Rect;
import dev.quern.runtime.core.Transfer;
import dev.quern.runtime.picture.Texels;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** The commands on images. */
final class ImageCommands {
    private ImageCommands() {}

    private static ClImage image(ClQueue queue, long handle) {
        ClImage image = ClImage.of(handle);
        queue.context().requireOwns(image, "the image");
        require(
                queue.device.features().hasImages(),
                CL_INVALID_OPERATION,
                "the device has no images");
        queue.device.core.requireWithinLimits(image.descriptor);
        return image;
    }

    /** The texels that a call's origin and region name. */
    private static Rect box(ClImage image, Call call, int originAt, int regionAt) {
        ImageDescriptor of = image.descriptor;
        long[] origin = BufferCommands.triple(call, originAt, "origin");
        long[] region = BufferCommands.region(call, regionAt);
        long level = 0;
        if (of.mipLevels() > 1) {
            // The level follows the coordinates, as a fourth if need be.
            int axes = of.shape().axes();
            level = Pointers.getWord(call.word(originAt), axes);
            if (axes < origin.length) origin[axes] = 0;
            require(
                    level >= 0 && level < of.mipLevels(),
                    CL_INVALID_MIP_LEVEL,
                    "the image has no such mip level");
        }
        long[] extents = ClImage.extents(of, (int) level);
        for (int axis = 0; axis < extents.length; axis++) {
            if (origin[axis] < 0 || region[axis] > extents[axis] - origin[axis])
                throw new Refusal(CL_INVALID_VALUE, "the region does not fit a " + of);
        }
        return Rect.ofTexels(of, (int) level, origin, region);
    }

    static void readOrWrite(Call call, boolean isWrite) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClImage image = image(queue, call.word(1));
        Rect box = box(image, call, 3, 4);
        Rect hostRect =
                ClImage.hostRect(
                        image.descriptor, box, call.word(5), call.word(6), CL_INVALID_VALUE);
        Transfer transfer =
                BufferCommands.withHost(image, box, call.pointer(7, "ptr"), hostRect, isWrite);
        queue.enqueue(
                call,
                8,
                isWrite ? CL_COMMAND_WRITE_IMAGE : CL_COMMAND_READ_IMAGE,
                transfer,
                call.flag(2));
    }

    static Transfer copy(ClQueue queue, Call call) {
        ClImage from = image(queue, call.word(1));
        ClImage to = image(queue, call.word(2));
        require(
                from.descriptor.format().equals(to.descriptor.format()),
                CL_IMAGE_FORMAT_MISMATCH,
                "the images differ in format");
        return BufferCommands.copy(from, box(from, call, 3, 5), to, box(to, call, 4, 5));
    }

    static Transfer copyToBuffer(ClQueue queue, Call call) {
        ClImage image = image(queue, call.word(1));
        ClBuffer buffer = otherBuffer(queue, call.word(2), image);
        Rect box = box(image, call, 3, 4);
        return Transfer.copy(image.view, box, buffer.view, box.packedAt(call.word(5)));
    }

    static Transfer copyFromBuffer(ClQueue queue, Call call) {
        ClImage image = image(queue, call.word(2));
        ClBuffer buffer = otherBuffer(queue, call.word(1), image);
        Rect box = box(image, call, 4, 5);
        return Transfer.copy(buffer.view, box.packedAt(call.word(3)), image.view, box);
    }

    private static ClBuffer otherBuffer(ClQueue queue, long handle, ClImage image) {
        ClBuffer buffer = BufferCommands.buffer(queue, handle);
        require(buffer != image.parent, CL_INVALID_MEM_OBJECT, "the image lies in the buffer");
        return buffer;
    }

    static Transfer fill(ClQueue queue, Call call) {
        ClImage image = image(queue, call.word(1));
        ImageFormat format = image.descriptor.format();
        long given = call.pointer(2, "fill_color");
        var color = new double[format.order() == ChannelOrder.DEPTH ? 1 : 4];
        for (int i = 0; i < color.length; i++) {
            int bits = Pointers.getInt(given + (long) i * Integer.BYTES);
            color[i] =
                    switch (format.type().sampledType()) {
                        case INT -> (double) bits;
                        case UINT -> (double) Integer.toUnsignedLong(bits);
                        default -> Float.intBitsToFloat(bits);
                    };
        }
        return Transfer.fill(image.view, box(image, call, 3, 4), Texels.ofColor(format, color));
    }

    static long map(Call call) {
        ClQueue queue = ClQueue.of(call.word(0));
        ClImage image = image(queue, call.word(1));
        Access access = Mappings.access(image, call.word(3));
        Rect box = box(image, call, 4, 5);
        Rect seen = image.hostPointer != 0 ? image.layout : box;
        long rowPitchOut = call.pointer(6, "image_row_pitch");
        if (image.slicePitch(seen) != 0) call.pointer(7, "image_slice_pitch");
        Pointers.putWord(rowPitchOut, seen.rowPitch());
        Pointers.putWord(call.word(7), image.slicePitch(seen));
        Mappings.Mapped mapped =
                image.isCopyOfHost()
                        ? throughHostMemory(
                                image, box, BufferCommands.triple(call, 4, "origin"), access)
                        : Mappings.Mapped.of(Mapping.of(queue.core, image.view, box, access));
        return image.mappings.enqueueMap(queue, call, 8, CL_COMMAND_MAP_IMAGE, mapped);
    }

    /** Maps by reading into the host's own memory, and unmaps by writing that back. */
    private static Mappings.Mapped throughHostMemory(
            ClImage image, Rect box, long[] origin, Access access) {
        origin[0] *= image.descriptor.format().texelSize();
        long[] region = {box.width(), box.height(), box.depth()};
        Rect hostRect =
                BufferCommands.rect(
                        origin, region, image.layout.rowPitch(), image.layout.slicePitch());
        MemorySegment host = Pointers.segment(image.hostPointer, image.layout.span());
        // A migration of nothing waits only for its wait list, as an empty transfer would.
        Command nothing = new Migration(List.of(), true);
        image.view.allocation().retain();
        return new Mappings.Mapped(
                image.hostPointer + hostRect.offset(),
                access == Access.WRITE_ONLY
                        ? nothing
                        : Transfer.read(image.view, box, host, hostRect),
                access == Access.READ_ONLY
                        ? nothing
                        : Transfer.write(image.view, box, host, hostRect),
                image.view.allocation());
    }
}
