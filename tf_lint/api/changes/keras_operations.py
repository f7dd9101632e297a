"""The functions of `keras.ops` that do to a Keras tensor exactly what one of TensorFlow's does to its own."""
from __future__ import annotations

from tf_lint.api.rewrite import Rewrite, pairs


def _same(text: str, renames: str = "", **defaults: str) -> dict[str, Rewrite]:
    return {f"tf.{old}": Rewrite(f"tf.keras.ops.{new}", renames=pairs(renames), defaults=defaults,
                                 dropped=frozenset({"name"})) for old, new in pairs(text).items()}


REWRITES = {
    **_same("""abs=abs exp=exp sqrt=sqrt square=square tanh=tanh sigmoid=sigmoid sin=sin cos=cos math.log=log
            math.log1p=log1p math.rsqrt=rsqrt negative=negative cast=cast keras.backend.abs=abs keras.backend.exp=exp
            keras.backend.log=log keras.backend.square=square keras.backend.tanh=tanh keras.backend.sigmoid=sigmoid
            keras.backend.sum=sum keras.backend.mean=mean keras.backend.max=max keras.backend.min=min
            keras.backend.cast=cast"""),
    **_same("nn.relu=relu nn.relu6=relu6 nn.elu=elu nn.selu=selu nn.silu=silu nn.softplus=softplus", "features=x"),
    **_same("nn.softmax=softmax nn.log_softmax=log_softmax", "logits=x"),
    **_same("add=add subtract=subtract multiply=multiply maximum=maximum minimum=minimum", "x=x1 y=x2"),
    **_same("reduce_mean=mean reduce_sum=sum reduce_max=max reduce_min=min reduce_prod=prod", "input_tensor=x"),
    **_same("expand_dims=expand_dims squeeze=squeeze", "input=x"),
    **_same("concat=concatenate", "values=xs"),
    **_same("stack=stack", "values=x"),
    **_same("transpose=transpose", "a=x perm=axes"),
    **_same("matmul=matmul", "a=x1 b=x2"),
    **_same("clip_by_value=clip", "t=x clip_value_min=x_min clip_value_max=x_max"),
    **_same("keras.backend.expand_dims=expand_dims", axis="-1"),
    **_same("keras.backend.concatenate=concatenate", "tensors=xs", axis="-1"),
}
