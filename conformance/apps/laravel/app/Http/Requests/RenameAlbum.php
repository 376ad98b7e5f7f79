<?php

namespace App\Http\Requests;

use Illuminate\Foundation\Http\FormRequest;

class RenameAlbum extends FormRequest
{
    public function authorize()
    {
        return $this->user()->can('curate');
    }

    public function rules()
    {
        return ['title' => 'required'];
    }
}
