// A colour, from the forms in which scenes give one.
#nullable enable
using System;
using System.Globalization;

namespace Kerf
{
    /// <summary>sRGB and alpha, each from 0 to 1.</summary>
    public readonly struct Rgba
    {
        private Rgba(Func<int, double> channel, int count) =>
            (R, G, B, A) = ((float)channel(0), (float)channel(1), (float)channel(2), count > 3 ? (float)channel(3) : 1);

        /// <summary>Red.</summary>
        public float R { get; }

        /// <summary>Green.</summary>
        public float G { get; }

        /// <summary>Blue.</summary>
        public float B { get; }

        /// <summary>1 is opaque.</summary>
        public float A { get; }

        /// <summary>
        /// Reads <c>"#rrggbb"</c>, <c>"#rgb"</c> or [r, g, b], each perhaps with alpha. Gives null for anything else.
        /// </summary>
        public static Rgba? From(JsonValue? color)
        {
            if (color?.Items.Count is 3 or 4) return new Rgba(i => color[i].Number ?? 0, color.Items.Count);
            if (color?.Text is not { Length: 4 or 5 or 7 or 9 } text || text[0] != '#' ||
                !uint.TryParse(text.AsSpan(1), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture,
                    out uint digits))
                return null;
            int bits = text.Length > 5 ? 8 : 4, count = 4 * (text.Length - 1) / bits, full = (1 << bits) - 1;
            return new Rgba(i => (digits >> bits * (count - 1 - i) & full) / (double)full, count);
        }
    }
}
