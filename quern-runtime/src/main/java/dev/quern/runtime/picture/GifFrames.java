package dev.quern.runtime.picture;

import org.w3c.dom.Element;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import javax.imageio.ImageReader;
import javax.imageio.metadata.IIOMetadata;

/** A GIF's frames as a viewer shows them: the file holds only what changes from one to the next. */
final class GifFrames {
    private GifFrames() {}

    static List<Page> read(ImageReader reader, SizeLimit limit) throws IOException {
        int count = reader.getNumImages(true);
        if (count == 1) {
            limit.admit(reader.getWidth(0), reader.getHeight(0));
            return List.of(Page.of(reader.read(0), Orientation.TOP_LEFT));
        }
        Element screen = child(reader.getStreamMetadata(), "LogicalScreenDescriptor");
        int width = number(screen, "logicalScreenWidth");
        int height = number(screen, "logicalScreenHeight");
        for (int i = 0; i < count; i++) limit.admit(width, height);
        var pages = new ArrayList<Page>();
        var canvas = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        for (int i = 0; i < count; i++) {
            if (reader.getWidth(i) > width || reader.getHeight(i) > height)
                throw new PictureException("is damaged: a frame is larger than the animation");
            var shown = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
            canvas.copyData(shown.getRaster());
            draw(reader.read(i), reader.getImageMetadata(i), shown, canvas);
            pages.add(Page.of(shown, Orientation.TOP_LEFT));
        }
        return pages;
    }

    /** Draws a frame on {@code shown}, and leaves {@code canvas} as the next frame finds it. */
    private static void draw(
            BufferedImage frame, IIOMetadata metadata, BufferedImage shown, BufferedImage canvas) {
        Element place = child(metadata, "ImageDescriptor");
        int left = number(place, "imageLeftPosition");
        int top = number(place, "imageTopPosition");
        String disposal = child(metadata, "GraphicControlExtension").getAttribute("disposalMethod");
        boolean clears = disposal.equals("restoreToBackgroundColor");
        boolean stays = !clears && !disposal.equals("restoreToPrevious");
        for (int y = top; y < Math.min(top + frame.getHeight(), shown.getHeight()); y++) {
            for (int x = left; x < Math.min(left + frame.getWidth(), shown.getWidth()); x++) {
                int color = frame.getRGB(x - left, y - top);
                if (clears) canvas.setRGB(x, y, 0);
                if (color >>> 24 == 0) continue;
                shown.setRGB(x, y, color);
                if (stays) canvas.setRGB(x, y, color);
            }
        }
    }

    private static Element child(IIOMetadata metadata, String name) {
        var root = (Element) metadata.getAsTree(metadata.getNativeMetadataFormatName());
        return (Element) Objects.requireNonNull(root.getElementsByTagName(name).item(0));
    }

    private static int number(Element element, String attribute) {
        return Integer.parseInt(element.getAttribute(attribute));
    }
}
