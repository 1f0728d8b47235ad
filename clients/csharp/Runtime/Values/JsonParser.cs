// Reads JSON text. .NET Standard has no parser, and Unity's can't read a value of unknown shape.
#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Kerf
{
    internal sealed class JsonParser
    {
        private const string Escapes = "\"\\/bfnrt", Escaped = "\"\\/\b\f\n\r\t";

        private readonly string _text;
        private int _at;

        public JsonParser(string text) => _text = text.TrimStart('\uFEFF');

        private char Next => _at < _text.Length ? _text[_at] : '\0';

        public JsonValue ParseAll()
        {
            JsonValue value = ParseValue(0);
            SkipSpace();
            return _at == _text.Length ? value : throw Fault("the end");
        }

        private JsonValue ParseValue(int depth)
        {
            if (depth > JsonValue.MaxDepth) throw Fault($"at most {JsonValue.MaxDepth} levels");
            if (Take("{")) return ParseMap(depth);
            if (Take("[")) return ParseList(depth);
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("null")) return JsonValue.Null;
            if (Next == '"') return ParseText();
            int start = _at;
            while (Next is (>= '0' and <= '9') or '-' or '+' or '.' or 'e' or 'E') _at++;
            ReadOnlySpan<char> digits = _text.AsSpan(start, _at - start);
            if (double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out double number) &&
                double.IsFinite(number))
                return number;
            _at = start;
            throw Fault("a value");
        }

        private JsonValue ParseMap(int depth)
        {
            var members = new List<(string, JsonValue?)>();
            while (!Take("}"))
            {
                if (members.Count > 0 && !Take(",")) throw Fault("a comma or }");
                string key = ParseText();
                members.Add((key, Take(":") ? ParseValue(depth + 1) : throw Fault("a colon")));
            }
            return JsonValue.Map(members.ToArray());
        }

        private JsonValue ParseList(int depth)
        {
            var items = new List<JsonValue>();
            while (!Take("]"))
            {
                if (items.Count > 0 && !Take(",")) throw Fault("a comma or ]");
                items.Add(ParseValue(depth + 1));
            }
            return JsonValue.List(items.ToArray());
        }

        private string ParseText()
        {
            if (!Take("\"")) throw Fault("a string");
            var text = new StringBuilder();
            for (; Next != '"'; _at++)
            {
                if (Next < ' ') throw Fault("the string's closing quote");
                text.Append(Next == '\\' ? ParseEscape() : Next);
            }
            _at++;
            return text.ToString();
        }

        private char ParseEscape()
        {
            _at++;
            int simple = Escapes.IndexOf(Next, StringComparison.Ordinal);
            if (simple >= 0) return Escaped[simple];
            if (Next != 'u' || _at + 4 >= _text.Length ||
                !ushort.TryParse(_text.AsSpan(_at + 1, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture,
                    out ushort code))
                throw Fault("an escape");
            _at += 4;
            return (char)code;
        }

        private void SkipSpace()
        {
            while (Next is ' ' or '\t' or '\r' or '\n') _at++;
        }

        private bool Take(string word)
        {
            SkipSpace();
            if (string.CompareOrdinal(_text, _at, word, 0, word.Length) != 0) return false;
            _at += word.Length;
            return true;
        }

        private FormatException Fault(string expected)
        {
            string[] lines = _text[.._at].Split('\n');
            return new FormatException($"line {lines.Length}, column {lines[^1].Length + 1}: expected {expected}");
        }
    }
}
