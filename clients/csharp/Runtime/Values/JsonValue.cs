// A value of any shape, for a game's own data.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Kerf
{
    /// <summary>
    /// Any JSON, such as a body's <c>data</c>, a colour or a whole scene. It never changes, and its numbers are never
    /// converted between axes. Asking for what it doesn't hold gives null, or <see cref="Null"/>.
    /// </summary>
    public sealed class JsonValue
    {
        internal const int MaxDepth = 64;

        private static readonly Dictionary<string, JsonValue> s_noMembers = new();
        private readonly object? _value;

        private JsonValue(object? value) => _value = value;

        /// <summary>JSON's null, and what stands for a missing member or item.</summary>
        public static JsonValue Null { get; } = new(null);

        /// <summary>Whether it is null.</summary>
        public bool IsNull => _value == null;

        /// <summary>Whether it is a list.</summary>
        public bool IsList => _value is JsonValue[];

        /// <summary>Whether it is an object.</summary>
        public bool IsMap => _value is Dictionary<string, JsonValue>;

        /// <summary>Its value, if it is true or false.</summary>
        public bool? Flag => _value as bool?;

        /// <summary>Its value, if it is a number.</summary>
        public double? Number => _value as double?;

        /// <summary>Its value, if it is a string.</summary>
        public string? Text => _value as string;

        /// <summary>A list's items.</summary>
        public IReadOnlyList<JsonValue> Items => _value as JsonValue[] ?? Array.Empty<JsonValue>();

        /// <summary>An object's members.</summary>
        public IReadOnlyDictionary<string, JsonValue> Members => _value as Dictionary<string, JsonValue> ?? s_noMembers;

        /// <summary>An object's member.</summary>
        public JsonValue this[string key] => Members.TryGetValue(key, out JsonValue? member) ? member : Null;

        /// <summary>A list's item.</summary>
        public JsonValue this[int index] => index >= 0 && index < Items.Count ? Items[index] : Null;

        /// <summary>True or false.</summary>
        public static implicit operator JsonValue(bool flag) => new(flag);

        /// <summary>A number.</summary>
        public static implicit operator JsonValue(double number) => new(number);

        /// <summary>A string.</summary>
        public static implicit operator JsonValue(string? text) => new(text);

        /// <summary>Makes a list.</summary>
        public static JsonValue List(params JsonValue?[] items) => new(Array.ConvertAll(items, item => item ?? Null));

        /// <summary>Makes an object, as in <c>JsonValue.Map(("team", "red"), ("health", 100))</c>.</summary>
        public static JsonValue Map(params (string Key, JsonValue? Value)[] members)
        {
            var map = new Dictionary<string, JsonValue>();
            foreach ((string key, JsonValue? value) in members) map[key] = value ?? Null;
            return new JsonValue(map);
        }

        /// <summary>Reads JSON text.</summary>
        /// <exception cref="FormatException">With the line and column of the fault.</exception>
        public static JsonValue Parse(string text) => new JsonParser(text).ParseAll();

        /// <summary>As JSON text.</summary>
        public override string ToString() => _value switch
        {
            bool flag => flag ? "true" : "false",
            double number when double.IsFinite(number) => number.ToString("R", CultureInfo.InvariantCulture),
            string text => Quote(text),
            JsonValue[] items => $"[{string.Join<JsonValue>(",", items)}]",
            Dictionary<string, JsonValue> map =>
                $"{{{string.Join(",", map.Select(m => $"{Quote(m.Key)}:{m.Value}"))}}}",
            _ => "null",
        };

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c is '"' or '\\') quoted.Append('\\').Append(c);
                else if (c < ' ') quoted.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                else quoted.Append(c);
            }
            return quoted.Append('"').ToString();
        }
    }
}
