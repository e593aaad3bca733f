package dev.quern.abi;

import java.util.ArrayList;
import java.util.List;

/** How a texel is stored. Only the pairs that OpenCL defines can be made. */
public record ImageFormat(ChannelOrder order, ChannelType type) {
    /** Four bytes that kernels see as floats from 0 to 1. */
    public static final ImageFormat RGBA8 =
            new ImageFormat(ChannelOrder.RGBA, ChannelType.UNORM_INT8);

    public static final ImageFormat RGBA_FLOAT =
            new ImageFormat(ChannelOrder.RGBA, ChannelType.FLOAT);
    public static final ImageFormat R8 = new ImageFormat(ChannelOrder.R, ChannelType.UNORM_INT8);
    public static final ImageFormat R_FLOAT = new ImageFormat(ChannelOrder.R, ChannelType.FLOAT);

    public ImageFormat {
        if (!order.allows(type)) {
            throw new IllegalArgumentException(
                    "the channel order " + order.spelling() + " cannot have the type " + type);
        }
    }

    /** Every format. */
    public static List<ImageFormat> all() {
        var formats = new ArrayList<ImageFormat>();
        for (ChannelOrder order : ChannelOrder.values()) {
            for (ChannelType type : ChannelType.values()) {
                if (order.allows(type)) formats.add(new ImageFormat(order, type));
            }
        }
        return formats;
    }

    /** The size of a texel in bytes. */
    public int texelSize() {
        return order.channels() * type.size();
    }

    @Override
    public String toString() {
        return order.spelling() + " " + type;
    }
}
