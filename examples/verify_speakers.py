"""Speaker verification on synthetic frames: adapt a background model to each speaker."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.metrics import roc_curve

import gmm_matlab_port as gmm

# Everyone makes the same 16 sounds in 12 features, and each speaker shifts them a little.
generator = np.random.default_rng(0)
sounds = generator.normal(0, 2, (16, 12))
voices = [gmm.gmdistribution(generator.normal(sounds, 0.25), np.ones((1, 12))) for _ in range(70)]
crowd, speakers = voices[:40], voices[40:]

frames = np.vstack([voice.random(200) for voice in crowd])
background = gmm.fitgmauto(frames, 16, CovarianceModel="VVI")
models = [gmm.adapt(background, voice.random(300)) for voice in speakers]

# Each short recording is tried against each speaker's model.
scores, is_genuine = [], []
for speaker, voice in enumerate(speakers):
    for recording in np.split(voice.random(500), 10):
        usual = gmm.logpdf(background, recording).mean()
        scores += [gmm.logpdf(model, recording).mean() - usual for model in models]
        is_genuine += [claimed == speaker for claimed in range(len(models))]
accepted_impostors, accepted_speakers, _ = roc_curve(is_genuine, scores)
equal_error_rate = np.maximum(accepted_impostors, 1 - accepted_speakers).min()

figure, ax = plt.subplots(layout="constrained")
for name, kind in (("another speaker", False), ("the claimed speaker", True)):
    ax.hist(np.array(scores)[np.equal(is_genuine, kind)], 30, density=True, alpha=0.6, label=name)
ax.set(xlabel="log-likelihood ratio per frame", ylabel="density")
ax.set_title(f"Equal error rate {equal_error_rate:.1%}")
ax.legend()
figure.savefig("speakers.png")
print(f"{ax.get_title()}\nWrote speakers.png")
