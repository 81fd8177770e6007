"""What a researcher writes without Listenlab: librosa, SciPy and a transformers pipeline.

python benchmarks/plain_build.py OUT_FOLDER SPEECH_FILE...
"""

import json
import sys
from itertools import pairwise
from pathlib import Path

import librosa
import numpy as np
import soundfile
from scipy import signal
from transformers import pipeline

RATE = 16000


def vocoded(speech: np.ndarray) -> np.ndarray:
    noise, output = np.random.default_rng(0).standard_normal(len(speech)), np.zeros(len(speech))
    for edges in pairwise(np.geomspace(123, 3951, 9)):
        sections = signal.butter(4, edges, "bandpass", fs=RATE, output="sos")
        band = signal.sosfiltfilt(sections, speech)
        product = np.abs(signal.hilbert(band)) * signal.sosfiltfilt(sections, noise)
        output += product * band.std() / product.std()
    return output


def compressed(speech: np.ndarray) -> np.ndarray:
    return librosa.effects.time_stretch(speech, rate=2.5, n_fft=512, hop_length=128)


def main(out: Path, *files: Path) -> None:
    recognise = pipeline("automatic-speech-recognition", "facebook/wav2vec2-base-960h")
    texts = {}
    for file in files:
        speech, _ = librosa.load(file, sr=RATE)
        for degrade in (vocoded, compressed):
            sound = degrade(speech)
            sound = (0.05 * sound / sound.std()).astype(np.float32)
            name = f"{file.stem}-{degrade.__name__}.wav"
            soundfile.write(out / name, sound, RATE)
            texts[name] = recognise(sound)["text"]
    (out / "texts.json").write_text(json.dumps(texts))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
