/**
 * Reads and writes pictures with their samples as they are. A {@link
 * dev.quern.runtime.picture.Picture} is decoded pages, and {@link dev.quern.runtime.picture.Texels}
 * is the memory that they are copied to or saved from.
 *
 * <p>TwelveMonkeys decodes TIFF and EXIF, and the JDK the rest. The build moves TwelveMonkeys into
 * this module's jar under another name, so that it changes nobody's own calls of {@code ImageIO}.
 */
@NullMarked
package dev.quern.runtime.picture;

import org.jspecify.annotations.NullMarked;
