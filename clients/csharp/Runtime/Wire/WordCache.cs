// Gives the same string for the same short bytes, so that reading a message's keys makes no garbage.
#nullable enable
using System;
using System.Text;

namespace Kerf
{
    internal sealed class WordCache
    {
        private const int Slots = 1024, Ways = 8, LongestWord = 32;

        private readonly string?[] _words = new string?[Slots + Ways];
        private int _victim;

        public string Get(ReadOnlySpan<byte> bytes)
        {
            if (bytes.Length > LongestWord) return Encoding.UTF8.GetString(bytes);
            uint hash = 2166136261;
            foreach (byte b in bytes)
            {
                if (b > 127) return Encoding.UTF8.GetString(bytes);
                hash = unchecked((hash ^ b) * 16777619);
            }
            int home = (int)(hash % Slots);
            for (int slot = home; slot < home + Ways; slot++)
            {
                string word = _words[slot] ??= Encoding.UTF8.GetString(bytes);
                if (Spells(word, bytes)) return word;
            }
            _victim = (_victim + 1) % Ways;
            return _words[home + _victim] = Encoding.UTF8.GetString(bytes);
        }

        private static bool Spells(string word, ReadOnlySpan<byte> bytes)
        {
            if (word.Length != bytes.Length) return false;
            for (int i = 0; i < bytes.Length; i++)
                if (word[i] != bytes[i]) return false;
            return true;
        }
    }
}
